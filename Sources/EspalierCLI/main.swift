import EspalierCommandLine

Program.espalier.runAndExit(Array(CommandLine.arguments.dropFirst()))
