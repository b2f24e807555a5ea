import Espalier
import EspalierSQLite
import TestSupport

/// The reload of a folder that has not changed, in the tree and in one that has nothing else.
enum ReloadMeasures {
  private struct Listing: ChildProvider {
    func children(for request: ChildRequest) -> ChildPage {
      ChildPage(
        children: (0..<1_000).map {
          ChildPage.Child(
            id: "folder/\($0)", name: "File \($0)", data: #"{"size":\#($0)}"#, isLazy: $0 < 100)
        })
    }
  }

  static func run(_ subject: Subject) async throws -> [Finding] {
    let trees = try [subject.storePath, subject.scratchPath("small.db")].map {
      try Store(path: $0).defaultUser.tree(childProvider: Listing())
    }
    for tree in trees {
      try tree.edit { try $0.add("Folder", id: "folder", isLazy: true) }
      try await tree.nodes.loadChildren(of: "folder")
    }
    let observer = try Connection(
      path: subject.storePath, mode: .readWrite, busyTimeout: .seconds(1))
    let version = try observer.integer("PRAGMA data_version")
    var times: [[Duration]] = [[], []]
    for turn in 0..<102 {
      times[turn % 2].append(
        try await ContinuousClock().measure {
          try await trees[turn % 2].nodes.reloadChildren(of: "folder")
        })
    }
    let commits = try observer.integer("PRAGMA data_version") - version
    for tree in trees { try tree.edit { try $0.remove("folder", recursively: true) } }
    return [
      Finding(
        "Reload of an unchanged folder of 1,000 / in a small tree", times[0].sorted()[25],
        atMost: 1.25, times: times[1].sorted()[25]),
      Finding("That reload, commits that wrote", Double(commits), atMost: 0, unit: ""),
    ]
  }
}
