import Espalier

/// The commands that are the same for a hub and a folder.
extension Invocation {
  /// Joins the chosen tree, or all. `path` is that of a folder whose permissions the store may have.
  package func join(from peer: some SyncPeer, at path: String? = nil) throws {
    guard !arguments.has(.joinAll) else {
      return try joinAll(from: path) { user in
        try runToEnd { try await user.offeredTrees(on: peer) }
      } _: { user in
        try runToEnd { try await user.joinAll(from: peer) }
      }
    }
    if let code = arguments.value(.joinInvitation) {
      let user = try userForAsking()
      choose(invited: try runToEnd { try await user.accept(invitation: code, on: peer) })
    }
    try join(from: path) { request in
      try runToEnd { try await peer.response(to: request) }
    } _: { tree, mode, progress in
      try runToEnd { try await tree.join(from: peer, mode: mode, progress: progress) }
    }
  }

  package func end(on peer: some SyncPeer, isLeaving: Bool) throws {
    let tree = try intendedTree(in: userForAsking(.write).store)
    let force = arguments.has(.force)
    let ending = try runToEnd {
      try await isLeaving ? tree.leave(on: peer, force: force) : tree.delete(on: peer, force: force)
    }
    let deed = isLeaving ? "left" : "deleted"
    try printer.line(["\(deed) \(treeName)"]) { json in
      json.add(deed, treeName)
      json.add("ended", ending?.rawValue)
    }
    if let ending, ending != .removed { Terminal.note(ending.outcome) }
  }

  /// Syncs once, or with `--watch` until it is interrupted.
  package func sync(with peer: some SyncPeer) throws {
    let folder = peer as? SyncFolder
    try untilInterrupted(.write) { store in
      let user = try syncingUser(in: store)
      try runToEnd { [self] () async throws in
        guard arguments.has(.watch) else {
          let summary = try await user.sync(only: chosenTree, with: peer)
          folder?.notePassedOver()
          return try report(summary)
        }
        var reporter = WatchReporter(self)
        let observer = WatchObserver(of: folder)
        try await user.keepInSync(
          only: chosenTree, with: peer, wantsOffers: false, observer: observer.hear
        ) { event in
          try reporter.report(event.result.mapError { $0 })
        }
      }
    }
  }
}
