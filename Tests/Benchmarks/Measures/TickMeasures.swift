import Espalier

/// What a user with 20,000 marks does in an app.
enum TickMeasures {
  /// Times a window, a tick, an untick, and catching up with another connection's toggle.
  static func run(_ subject: Subject) throws -> [Finding] {
    let user = try MarkedUser(in: subject)
    let marked = try subject.tree(user: MarkedUser.name).outline()
    let plain = try subject.tree().outline()
    let window = Timing.Contender(repeats: 500) {
      try WindowMeasures.readWindow(of: marked, turn: $0)
    }
    let windows = try Timing.race(
      rounds: 5, window,
      Timing.Contender(repeats: 500) { try WindowMeasures.readWindow(of: plain, turn: $0) })
    let actions = try Timing.race(
      rounds: 5, Timing.Contender(repeats: 400) { try marked.select([user.leaf($0)]) },
      Timing.Contender(repeats: 400) { try marked.deselect([user.leaf($0)]) },
      Timing.Contender(repeats: 400) { try marked.toggle(user.branch($0 / 2)) })
    let other = try subject.tree(user: MarkedUser.name).outline()
    let refreshes = try Timing.race(
      rounds: 5,
      Timing.Contender(
        repeats: 400, prepare: { try other.toggle(user.branch($0 / 2)) },
        work: { _ in try ToggleMeasures.requireRowsMoved(marked.refresh()) }), window)
    return [
      Finding("Window with marks and checks / without", windows[0], atMost: 3, times: windows[1]),
      Finding("Tick / toggle", actions[0], atMost: 3, times: actions[2]),
      Finding("Untick / toggle", actions[1], atMost: 3, times: actions[2]),
      Finding(
        "Refresh after another connection's toggle / window", refreshes[0], atMost: 5,
        times: refreshes[1]),
    ]
  }
}
