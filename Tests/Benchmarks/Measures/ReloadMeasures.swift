import Espalier

/// The reload of a folder that has not changed, in the tree and in one that has nothing else.
enum ReloadMeasures {
  /// Lists the same 1,000 children each time.
  private struct Listing: ChildProvider {
    func children(for request: ChildRequest) -> ChildPage {
      ChildPage(
        children: (0..<1_000).map {
          ChildPage.Child(
            id: "folder/\($0)", name: "File \($0)", data: #"{"size":\#($0)}"#, isLazy: $0 < 100)
        })
    }
  }

  /// Times asking a lazy node's provider for its children again, as the median of 51 reloads.
  static func run(_ subject: Subject) async throws -> [Finding] {
    let trees = try [subject.storePath, subject.scratchPath("small.db")].map {
      try Store(path: $0).user(named: Subject.user).tree(childProvider: Listing())
    }
    for tree in trees {
      try tree.edit { try $0.add("Folder", id: "folder", isLazy: true) }
      try await tree.nodes.loadChildren(of: "folder")
    }
    var times: [[Duration]] = [[], []]
    for turn in 0..<102 {
      times[turn % 2].append(
        try await ContinuousClock().measure {
          try await trees[turn % 2].nodes.reloadChildren(of: "folder")
        })
    }
    for tree in trees { try tree.edit { try $0.remove("folder", recursively: true) } }
    return [
      Finding(
        "Reload of an unchanged folder of 1,000 / in a small tree", times[0].median,
        atMost: 1.25, times: times[1].median)
    ]
  }
}
