/// Times contenders in turns, so that a noisy spell on the machine slows all of them alike.
enum Timing {
  /// Work that is done `repeats` times in each round, and is given a running number.
  struct Contender {
    var repeats: Int = 1
    /// Runs before each turn, and is not timed.
    var prepare: (Int) throws -> Void = { _ in }
    let work: (Int) throws -> Void

    /// Starts the `sqlite3` shell for `select 1`, which is the least that a command can cost.
    static func shellStartUp(repeats: Int) -> Contender {
      Contender(repeats: repeats) { _ in try Shell.run(["sqlite3", ":memory:", "select 1"]) }
    }
  }

  /// Returns for each contender the median, over the rounds, of its mean time in a round.
  static func race(rounds: Int, _ contenders: Contender...) throws -> [Duration] {
    try race(rounds: rounds, contenders)
  }

  /// Does the same for an array of contenders.
  static func race(rounds: Int, _ contenders: [Contender]) throws -> [Duration] {
    var times: [[Duration]] = contenders.map { _ in [] }
    for round in 0..<rounds {
      for (index, contender) in contenders.enumerated() {
        var total: Duration = .zero
        for turn in round * contender.repeats..<(round + 1) * contender.repeats {
          try contender.prepare(turn)
          total += try ContinuousClock().measure { try contender.work(turn) }
        }
        times[index].append(total / contender.repeats)
      }
    }
    return times.map(\.median)
  }
}

extension [Duration] {
  /// Returns the middle time. There must be at least one.
  var median: Duration { sorted()[count / 2] }
}

/// Returns a number that is the same on every run, and looks random.
func scattered(_ seed: Int, below limit: Int) -> Int {
  var bits = UInt64(seed + 1) &* 0x9E37_79B9_7F4A_7C15
  bits = (bits ^ (bits >> 32)) &* 0xD6E8_FEB8_6659_FD93
  return Int((bits ^ (bits >> 32)) % UInt64(limit))
}
