import Foundation

do {
  let settings = try Settings(Array(CommandLine.arguments.dropFirst()))
  exit(try await Benchmark.run(settings) ? 0 : 1)
} catch {
  FileHandle.standardError.write(Data("bench: \(error)\n".utf8))
  exit(2)
}
