/// How far a provider has listed a node's children. It is stored in the columns `lazy` and `page`.
///
/// An anchor is never lazy, since it is counted as no node. Its `page` alone tells the three apart.
enum Loading: Equatable {
  /// The node has the children that it was given.
  case plain
  /// A page is still to come, with its token, or nil for the first.
  case pending(page: String?)
  /// The last page has come. Without children the node is a leaf, but not one that was listed as such.
  case listed

  init(isLazy: Bool) {
    self = isLazy ? .pending(page: nil) : .plain
  }

  init(of node: NodeRecord, page: String?) {
    if node.isAnchor {
      self =
        page == ""
        ? .listed
        : .pending(page: page.map { String(decoding: $0.utf8.dropFirst(), as: UTF8.self) })
    } else {
      self.init(isLazy: node.isLazy, page: page)
    }
  }

  /// Reads the columns of a node that is no anchor.
  init(isLazy: Bool, page: String?) {
    self = isLazy ? .pending(page: page) : page == nil ? .plain : .listed
  }

  /// The state after a page, which was the last if it gave no token.
  init(nextPage: String?) {
    self = nextPage.map { .pending(page: $0) } ?? .listed
  }

  var isPending: Bool { if case .pending = self { true } else { false } }

  func columns(isAnchor: Bool) -> (lazy: Bool, page: String?) {
    switch self {
    case .plain: (false, nil)
    case .listed: (false, "")
    case .pending(let page): isAnchor ? (false, page.map { ">" + $0 }) : (true, page)
    }
  }
}
