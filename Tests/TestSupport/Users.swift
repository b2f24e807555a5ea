import Espalier

extension Store {
  /// The user whom the command line acts as, unless it is told of another.
  package var defaultUser: UserStore { user(named: "default") }
}

extension UserTree {
  /// The same tree of the same store, for another user.
  package func of(_ user: String) -> UserTree {
    nodes.store.user(named: user).tree(named: nodes.name)
  }
}
