using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Diagnosers;
using BenchmarkDotNet.Running;
using Saito.Benchmarks.Movement;

if (args is ["movement", .. var arguments])
{
    return MovementCommand.Run(arguments);
}

var summaries = BenchmarkSwitcher
    .FromAssembly(typeof(MovementCommand).Assembly)
    .Run(args, DefaultConfig.Instance.AddDiagnoser(MemoryDiagnoser.Default));
return summaries.Any(summary => summary.HasCriticalValidationErrors || summary.Reports.Any(report => !report.Success))
    ? 1
    : 0;
