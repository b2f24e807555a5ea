import EspalierBase
import EspalierReplication

/// Ends trees and accounts inside a commit, so that nothing which is made under their names inherits from them.
struct HubRemovals {
  let storage: any HubStorage
  let writer: any HubWriter
  let effects: TreeEffects

  /// The users whose rows the end of a tree would change. They are read before the commit, to be locked in one order.
  static func users(of address: TreeAddress, in storage: any HubStorage) throws -> [String] {
    let members = try storage.read(treesOf: address.owner.text) {
      try $0.tree(named: address.name.text)?.members(at: address).map(\.user)
    }
    return try members.map { try $0 + storage.users(withMarksIn: address.description) } ?? []
  }

  /// The users whose rows the end of an account would change.
  static func users(aroundAccountOf user: String, in storage: any HubStorage) throws -> [String] {
    let names = try storage.read(treesOf: user) { try $0.trees().map(\.name) }
    return try [user]
      + names.flatMap { try users(of: TreeAddress(owner: user, name: $0), in: storage) }
  }

  /// Removes a tree with everybody's marks in it, and returns whether there was one.
  @discardableResult
  func removeTree(at address: TreeAddress, for cause: EndingCause, force: Bool = true) throws
    -> Bool
  {
    let removed = try writer.attempt(treesOf: address.owner.text) {
      owned -> (instance: String, users: [String])? in
      guard let tree = try owned.tree(named: address.name.text) else { return nil }
      try protectMembers(
        of: [tree], of: address.owner.text, from: "removing the tree", force: force)
      let users = try tree.members(at: address).map(\.user)
      try owned.remove(tree)
      return (tree.instance, users)
    }
    guard let removed else { return false }
    let members = Set(removed.users.map { ExactText($0) })
    for user in try storage.users(withMarksIn: address.description)
    where !members.contains(ExactText(user)) {
      _ = try removeMarks(of: user, at: address)
    }
    for user in removed.users {
      try end(address, instance: removed.instance, for: user, cause: cause)
    }
    return true
  }

  /// Takes a member out of a tree, with their marks in it.
  func leave(_ address: TreeAddress, user: String) throws {
    let instance = try writer.attempt(treesOf: address.owner.text) { owned -> String? in
      guard let tree = try owned.tree(named: address.name.text) else { return nil }
      try tree.change(nil, of: user)
      _ = try tree.reviseRoles()
      effects.tell(try tree.members(at: address).map(\.user))
      return tree.instance
    }
    try instance.map { try end(address, instance: $0, for: user, cause: .left) }
  }

  /// Removes a user's tokens, marks, roles and own trees, and returns whether there were any. The owner
  /// of a tree that has members is refused unless `force` is set.
  func removeUser(named user: String, for cause: EndingCause, force: Bool) throws -> Bool {
    let names = try writer.attempt(treesOf: user) { owned in
      let trees = try owned.trees()
      let action = cause == .removed ? "removing the user" : "deleting the account"
      try protectMembers(of: trees, of: user, from: "\(action) \(quoted(user))", force: force)
      return trees.map(\.name)
    }
    for name in names { try removeTree(at: TreeAddress(owner: user, name: name), for: cause) }
    let tokens = try writer.removeTokens(of: user, hashPrefix: "")
    guard try writer.remove(user: user) || tokens > 0 || !names.isEmpty else { return false }
    try writer.add(Revocation(hash: hashOfName(user), isUser: true, time: storage.now))
    if cause == .deleted {
      try writer.add(Revocation(hash: hashOfDeletion(by: user), isUser: true, time: storage.now))
    }

    effects.tell([user])
    return true
  }

  private func end(_ address: TreeAddress, instance: String, for user: String, cause: EndingCause)
    throws
  {
    let stamp = try removeMarks(of: user, at: address)
    try writer.add(
      Ending(
        account: hashOfName(user),
        id: ListedTree.endingID(of: address.name(for: user), instance: instance),
        revision: storage.now * 1_000, cause: cause.rawValue, stamp: cause == .removed ? 0 : stamp))
  }

  /// Returns the newest stamp among the marks that it removes.
  private func removeMarks(of user: String, at address: TreeAddress) throws -> Int64 {
    effects.tell([user])
    return try writer.attempt(user: user) { log in
      let names = Set([address.name(for: user), address.description].map { ExactText($0) })
      return try names.map { try log.removeTree(named: $0.text) }.max() ?? 0
    }
  }

  /// Refuses to drop trees that have members. Only the hub has their roles, and perhaps their edits.
  private func protectMembers(
    of trees: [any HubTree], of owner: String, from action: String, force: Bool
  ) throws {
    try OnlyCopy.protect(
      from: action, force: force, wayOut: "sync as the owner and take the roles away first"
    ) {
      try trees.compactMap { tree in
        let members = try tree.roles().map(\.user)
        guard !members.isEmpty else { return nil }
        return "take \(quoted("\(owner)/\(tree.name)")) from \(listed(members))"
      }
    }
  }
}
