/// The guard on whatever would drop the only copy of something.
package enum OnlyCopy {
  /// Refuses an action that has losses, unless it is forced.
  ///
  /// The message reads "ACTION would LOSS, and LOSS; WAY OUT", and its remedy is to force. The losses
  /// are not worked out for an action that is forced.
  package static func protect(
    from action: @autoclosure () -> String, force: Bool, wayOut: @autoclosure () -> String,
    losses: () throws -> [String]
  ) throws {
    guard !force, case let losses = try losses(), !losses.isEmpty else { return }
    throw EspalierError(
      .wouldLose,
      "\(action()) would \(losses.joined(separator: ", and ")); \(wayOut())", or: [.force]
    )
  }
}
