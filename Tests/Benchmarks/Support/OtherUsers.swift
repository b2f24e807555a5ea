import Espalier

/// Other users of a tree, whose counts every edit must keep right.
enum OtherUsers {
  /// Adds users who have each revealed and ticked five leaves. Before that, every second one opens
  /// everything and closes five branches, and every tenth ticks everything.
  static func add(_ count: Int, to subject: Subject) throws {
    guard count > 0 else { return }
    let store = try Store(path: subject.storePath)
    let leaves = try subject.sample(5 * count, where: "children = 0", seed: 2)
    let branches = try subject.sample(5 * count, where: "children > 0", seed: 2)
    for user in 0..<count {
      let outline = try store.user(named: "other \(user)").tree().outline()
      let own = 5 * user..<5 * (user + 1)
      if user % 2 == 0 {
        try outline.expandAll()
        try outline.collapse(Array(branches[own]))
      }
      if user % 10 == 0 { try outline.selectAll() }
      for leaf in leaves[own] { try outline.reveal(leaf) }
      try outline.select(Array(leaves[own]))
    }
  }
}
