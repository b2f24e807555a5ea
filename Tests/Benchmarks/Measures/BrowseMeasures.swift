import Espalier
import Foundation

/// The browser on a terminal, with everything open, against the same on a tree of 1,000 nodes.
enum BrowseMeasures {
  /// Times the first frame and the closing of a large branch, as medians of 21 starts, and idling.
  static func run(_ subject: Subject) throws -> [Finding] {
    let subjects = try [subject, subject.bushyNeighbor(nodes: 1_000)]
    let branches = try subjects.map(largeBranch)
    var firstFrames: [[Duration]] = [[], []]
    var closings: [[Duration]] = [[], []]
    for _ in 0..<21 {
      for (index, subject) in subjects.enumerated() {
        try subject.tree().setBookmark(branches[index].id)
        let browser = try BrowserProcess(subject.command("browse"))
        firstFrames[index].append(try browser.timeToFrame(after: ""))
        closings[index].append(try browser.timeToFrame(after: "h"))
        _ = try browser.timeToFrame(after: "l")
      }
    }
    return [
      Finding(
        "`browse`, first frame / on 1,000 nodes", firstFrames[0].median, atMost: 3,
        times: firstFrames[1].median),
      Finding(
        "`browse`, closing \(branches[0].descendantCount) rows / on 1,000 nodes",
        closings[0].median, atMost: 3, times: closings[1].median),
      Finding("`browse`, idle", try idleShare(subject) * 100, atMost: 1, unit: "% of a core"),
    ]
  }

  /// Returns the smallest branch that holds two thirds of the tree.
  private static func largeBranch(of subject: Subject) throws -> Node {
    let ids = try subject.sample(
      1,
      where:
        "key = (SELECT key FROM node WHERE id <> '' AND size * 3 > (SELECT max(size) FROM node) * 2 ORDER BY size LIMIT 1)"
    )
    return try subject.tree().nodes.nodes(ids)[0]
  }

  /// Returns the share of a core that the browser uses in ten seconds without a key.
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
