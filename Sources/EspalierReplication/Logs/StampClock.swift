import EspalierBase

/// Issues one user's stamps: milliseconds since 1970, then random bits that keep devices apart.
///
/// A stamp always beats every stamp that the store holds. If one of those came from a fast clock,
/// time runs on from there. Plain "newest + 1" would turn into a counter, on which devices tie.
package struct StampClock {
  package static let randomBits: Int64 = 19
  /// The latest time that a stamp can hold, in the year 2248. A mark's value is twice its stamp, and must fit
  /// 63 bits.
  package static let lastMillisecond: Int64 = (1 << (62 - randomBits)) - 2

  private static let month: Int64 = 30 * 86_400_000
  private static let century: Int64 = 36_525 * 86_400_000

  /// The greatest stamp that a store whose clock says `now` takes from another.
  package static func horizon(now: Int64) -> Int64 {
    let time = min(min(max(now, 0), lastMillisecond) + century, lastMillisecond - 1)
    return (time + 1) << randomBits - 1
  }

  /// The greatest stamp that a tree's log keeps as it is. The day is for a peer whose clock is a little ahead.
  package static func mendingHorizon(now: Int64) -> Int64 {
    horizon(now: min(now, lastMillisecond) + 86_400_000)
  }

  /// Takes as few centuries off a stamp as bring it within a horizon.
  package static func mend(_ stamp: Int64, past horizon: Int64) -> Int64 {
    var mended = stamp
    while mended > horizon { mended -= century << randomBits }
    return mended
  }

  /// Refuses a stamp from elsewhere that is past the horizon.
  package static func check(received stamp: Int64, now: Int64) throws {
    guard stamp > horizon(now: now) else { return }
    throw EspalierError(
      .limitExceeded,
      "a stamp is over 100 years ahead of the clock that received it; set the wrong clock right, and then repair the store that sent it",
      remedies: [.repairStore]
    )
  }

  package private(set) var newest: Int64
  /// The local time at which `newest` was issued or received.
  package private(set) var learnedAt: Int64

  package init(newest: Int64, learnedAt: Int64) {
    self.newest = newest
    self.learnedAt = learnedAt
  }

  package mutating func observe(_ stamp: Int64, now: Int64) {
    if stamp > newest {
      newest = stamp
      learnedAt = now
    }
  }

  package mutating func next(now: Int64) throws -> Int64 {
    let now = max(now, 0)
    let times = 0...Self.lastMillisecond
    guard times.contains(newest >> Self.randomBits), times.contains(learnedAt) else {
      throw EspalierError.damaged("a user's clock is out of range")
    }
    let elapsed = max(min(now, Self.lastMillisecond) - learnedAt, 0)
    let lead = (newest >> Self.randomBits) - learnedAt
    // A clock that was far behind and has made up most of the gap was set right. That time never passed.
    let wasCorrected = lead > Self.month && elapsed > lead / 2
    let time = max(now, (newest >> Self.randomBits) + (wasCorrected ? 0 : elapsed))
    guard time < Self.lastMillisecond else {
      throw EspalierError(.limitExceeded, "the clock is past the year 2248; set it right")
    }
    // The upper half is left for further actions in the same millisecond.
    let noise: Int64 = .random(in: 0..<(1 << (Self.randomBits - 1)))
    newest = max(time << Self.randomBits | noise, newest + .random(in: 1...1_024))
    learnedAt = now
    return newest
  }
}
