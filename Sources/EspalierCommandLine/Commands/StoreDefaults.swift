import Espalier

/// What a store, or the remote that a command uses, says about whom and what the command means.
final class StoreDefaults {
  var user: String?
  /// The name of the user's own tree, where the command gives it as `OWNER/NAME`.
  var tree: String?
}

extension Invocation {
  func readDefaults(from store: Store) throws {
    if givenUser == nil, defaults.user == nil { defaults.user = try store.defaultUserName() }
    guard let name = ownTreeName,
      try store.user(named: user).tree(named: name).nodes.origin() != nil
    else { return }
    try useOwnTreeName(in: store)
  }

  /// Takes `OWNER/NAME` for the user's own tree `NAME`, unless the store has a tree with the whole name.
  func useOwnTreeName(in store: Store?) throws {
    guard let name = ownTreeName, try store?.holdsTree(named: treeName) != true else { return }
    defaults.tree = name
  }

  private var ownTreeName: String? {
    let name = TreeAddress(tree: treeName, user: user).name(for: user)
    return name.isExactly(treeName) || name.isEmpty ? nil : name
  }
}
