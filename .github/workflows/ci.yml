name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: SQL Server ${{ matrix.version }} ${{ matrix.edition }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { version: 2022, edition: Express }
          - { version: 2025, edition: EnterpriseDeveloper }
    services:
      sqlserver:
        image: mcr.microsoft.com/mssql/server:${{ matrix.version }}-latest
        env:
          ACCEPT_EULA: "Y"
          MSSQL_PID: ${{ matrix.edition }}
          MSSQL_SA_PASSWORD: Throwaway-ci-1
        ports:
          - 1433:1433
        options: >-
          --health-cmd "/opt/mssql-tools18/bin/sqlcmd -C -b -S localhost -U sa -P Throwaway-ci-1 -Q 'SELECT 1'"
          --health-interval 5s
          --health-retries 30
    env:
      SAITO_TEST_SQLSERVER: Server=127.0.0.1,1433;User ID=sa;Password=Throwaway-ci-1;TrustServerCertificate=True
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          global-json-file: global.json
      - run: bash .ci/run
