import Dispatch

/// Runs `work` on another thread while `own` runs on this one, and returns once both have ended.
///
/// The two must share nothing that either changes, unless it is locked.
package func inBackground<Value>(_ work: @escaping () -> Void, while own: () throws -> Value)
  rethrows -> Value
{
  nonisolated(unsafe) let work = work
  let group = DispatchGroup()
  // A queue of its own gets a thread even while the shared ones are all blocked.
  DispatchQueue(label: "Espalier.background").async(group: group) { work() }
  defer { group.wait() }
  return try own()
}
