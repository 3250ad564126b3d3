#Requires -RunAsAdministrator

<#
.SYNOPSIS
Installs a published build of Saito as the Windows service Saito, or upgrades it. An upgrade keeps saito.json as it is.

.EXAMPLE
.\Install-Saito.ps1 -Build .\saito-win-x64 -Data O:\Saito -Archive H:\Saito
#>
param(
    # The folder that dotnet publish wrote.
    [Parameter(Mandatory)] [string] $Build,
    # On the fast volume.
    [string] $Data = "$env:ProgramData\Saito\data",
    # On the slow volume.
    [string] $Archive = "$Data\archive"
)

$ErrorActionPreference = 'Stop'
$programFolder = "$env:ProgramFiles\Saito"
$program = "$programFolder\saito.exe"
$configFolder = "$env:ProgramData\Saito"
$config = "$configFolder\saito.json"
$account = 'NT SERVICE\Saito'

function Invoke-Tool([string] $tool, [string[]] $arguments) {
    $output = & $tool @arguments
    if ($LASTEXITCODE -ne 0) { throw "$tool $arguments failed: $output" }
}

# Only the service, the system and administrators get in. The SIDs hold in every language.
function Protect-Folder([string] $folder, [string] $rights) {
    Invoke-Tool icacls @($folder, '/setowner', '*S-1-5-32-544')
    Invoke-Tool icacls @($folder, '/reset')
    Invoke-Tool icacls @($folder, '/inheritance:r', '/grant:r', '*S-1-5-18:(OI)(CI)F', '*S-1-5-32-544:(OI)(CI)F', "${account}:(OI)(CI)$rights")
}

if (-not (Test-Path "$Build\saito.exe")) { throw "There is no saito.exe in $Build. Publish with -r win-x64." }

$isNew = -not (Get-Service Saito -ErrorAction SilentlyContinue)
if (-not $isNew) {
    # The process holds its files for a moment after the service has stopped.
    $process = Get-Process saito -ErrorAction SilentlyContinue | Where-Object Path -EQ $program
    Stop-Service Saito
    if ($process) { $process.WaitForExit() }
}

New-Item -ItemType Directory -Force $programFolder | Out-Null
Copy-Item "$Build\*" $programFolder -Recurse -Force

if ($isNew) {
    # First, as a run that fails after the service exists would count as an upgrade the next time.
    New-Item -ItemType Directory -Force $configFolder, $Data, $Archive | Out-Null
    New-Service Saito -BinaryPathName "`"$program`" serve --config `"$config`"" -StartupType Automatic -Description 'Saito sensor ingestion server' | Out-Null
    Invoke-Tool sc.exe @('config', 'Saito', 'obj=', $account)
    Invoke-Tool sc.exe @('failure', 'Saito', 'reset=', '3600', 'actions=', 'restart/2000/restart/10000/restart/60000')
    Invoke-Tool sc.exe @('failureflag', 'Saito', '1')
    Protect-Folder $configFolder 'RX'
    Protect-Folder $Data 'M'
    Protect-Folder $Archive 'M'
    if (-not (Test-Path $config)) {
        @{ Saito = @{ Data = (Convert-Path $Data); Archive = (Convert-Path $Archive); Listen = '0.0.0.0' } } | ConvertTo-Json | Set-Content $config -Encoding UTF8
    }

    # The service's account may not create its own source.
    if (-not [System.Diagnostics.EventLog]::SourceExists('saito')) { [System.Diagnostics.EventLog]::CreateEventSource('saito', 'Application') }
    New-NetFirewallRule -DisplayName Saito -Program $program -Protocol TCP -Profile Domain, Private -Action Allow | Out-Null
    "Saito is installed. Its settings are in $config. Run Start-Service Saito, and open the link in $Data\welcome.txt."
}
else {
    Start-Service Saito
    'Saito is upgraded and running.'
}
