import Espalier
import Foundation
import TestSupport

/// The browser on a terminal, with everything open, against the same on a tree of 1,000 nodes.
enum BrowseMeasures {
  static func run(_ subject: Subject) throws -> [Finding] {
    let small = try Subject(
      source: SyntheticTree.bushy.write(nodes: 999, in: subject.folder), folder: subject.folder,
      espalier: subject.espalier)
    let subjects = [subject, small]
    let branches = try subjects.map(largeBranch)
    var times: [[[Duration]]] = subjects.map { _ in [[], [], []] }
    var peak: Double = 0
    for _ in 0..<21 {
      for (index, subject) in subjects.enumerated() {
        try Store(path: subject.storePath).defaultUser.tree().setBookmark(branches[index].id)
        let browser = try BrowserProcess(subject.command("browse"))
        times[index][0].append(try browser.timeToFrame(after: ""))
        times[index][2].append(try browser.timeToFrame(after: "h"))
        _ = try browser.timeToFrame(after: "l")
        times[index][1].append(try browser.timeToFrame(after: "\u{1B}[F"))
        peak = max(peak, try ProcessUsage(id: browser.id).peakMegabytes())
      }
    }
    let names = ["first frame", "End", "closing \(branches[0].descendantCount) rows"]
    return names.indices.map { step in
      let medians = times.map { $0[step].sorted()[$0[step].count / 2] }
      return Finding(
        "`browse`, \(names[step]) / on 1,000 nodes", medians[0], atMost: 3, times: medians[1])
    } + [
      Finding("`browse`, peak memory", peak, atMost: 50, unit: "MB"),
      Finding("`browse`, idle", try idleShare(subject) * 100, atMost: 1, unit: "% of a core"),
    ]
  }

  /// The smallest branch that holds two thirds of the tree.
  private static func largeBranch(of subject: Subject) throws -> Node {
    let id = try subject.sample(
      1,
      where:
        "key = (SELECT key FROM node WHERE id <> '' AND size * 3 > (SELECT max(size) FROM node) * 2 ORDER BY size LIMIT 1)"
    )[0]
    return try Store(path: subject.storePath).defaultUser.tree().nodes.nodes([id])[0]
  }

  private static func idleShare(_ subject: Subject) throws -> Double {
    let browser = try BrowserProcess(subject.command("browse"))
    _ = try browser.timeToFrame(after: "")
    let before = try ProcessUsage(id: browser.id).processorSeconds()
    sleep(10)
    return try withExtendedLifetime(browser) {
      (try ProcessUsage(id: browser.id).processorSeconds() - before) / 10
    }
  }
}
