Program.runAndExit(Array(CommandLine.arguments.dropFirst()))
