import Foundation

/// How each reader's time and memory grow from a tree to one ten times its size.
enum ReaderMeasures {
  static func run(nodes: Int, folder: URL, espalier: String, report: (Finding) -> Void) throws {
    for source in SampleSource.all {
      let paths = try [nodes, nodes / 10].map { try source.write(nodes: $0, in: folder) }
      var peaks: [Double] = [0, 0]
      func contender(_ size: Int, repeats: Int) -> Timing.Contender {
        Timing.Contender(repeats: repeats) { _ in
          let command = [
            espalier, "import", paths[size], "--dry-run", "--db",
            folder.appending(path: "none.db").path,
          ]
          peaks[size] = try Shell.peakMegabytes(command, scratch: folder)
        }
      }
      let times = try Timing.race(rounds: 3, contender(0, repeats: 1), contender(1, repeats: 3))
      report(Finding("\(source.name), time", times[0], atMost: 12, times: times[1]))
      report(
        Finding("\(source.name), peak memory", megabytes: peaks[0], atMost: 12, times: peaks[1]))
      for path in paths { try Shell.run(["rm", "-r", path]) }
    }
  }
}
