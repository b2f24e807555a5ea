import Espalier
import TestSupport

/// Other users of a tree, whose counts every edit must keep right.
enum Crowd {
  /// Each reveals and ticks five leaves. Every second one has opened everything and closed five
  /// branches before that, and every tenth has ticked everything.
  static func add(users count: Int, to subject: Subject) throws {
    guard count > 0 else { return }
    let tree = try Store(path: subject.storePath).defaultUser.tree()
    let leaves = try subject.sample(5 * count, where: "children = 0", seed: 2)
    let branches = try subject.sample(5 * count, where: "children > 0", seed: 2)
    for user in 0..<count {
      let outline = try tree.of("crowd \(user)").outline()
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
