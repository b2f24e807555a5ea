/// The loads that are under way or have failed.
typealias Loads = [NodeID: LoadStatus]

struct LoadStatus: Equatable {
  let state: Row.LoadState
  let isReload: Bool
}

extension Loads {
  /// A node's load state. One that was loaded in another way no longer shows a page that failed.
  func state(of id: NodeID, isLazy: Bool) -> Row.LoadState {
    guard !isEmpty, let status = self[id], isLazy || status.isReload else {
      return isLazy ? .unloaded : .loaded
    }
    return status.state
  }
}
