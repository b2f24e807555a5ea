/// How a store stands with a peer that it is being kept in sync with.
public enum SyncState: Hashable, Sendable {
  /// Both sides have everything.
  case upToDate
  /// It is connecting, or changes are on their way.
  case syncing
  /// The peer is out of reach. Edits are kept, and go once it is back.
  case offline
  /// The peer refuses the user or one of the trees, which takes a person to mend.
  case refused
}

/// A state, with the failure or refusal that is its cause.
package struct SyncReport: Sendable {
  package let state: SyncState
  package var problem: EspalierError?
  /// When the peer last answered while all was in step.
  package var lastSync: Timestamp?
  /// Whether the peer has stopped answering, though no request has failed yet.
  package var isSilent: Bool = false
  /// The trees that the link passes over since they are on another hub.
  package var treesOnOtherHubs: [String] = []

  package init(state: SyncState, problem: EspalierError? = nil) {
    self.state = state
    self.problem = problem

  }
}
