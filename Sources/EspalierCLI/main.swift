import EspalierCommandLine

Program.espalier.runAndExit()
