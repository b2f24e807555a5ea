import TestSupport
import Testing

@testable import Espalier

struct StampTests {
  let year: Int64 = 365 * 24 * 3_600_000
  let now: Int64 = 1_800_000_000_000

  @Test func stampsRiseWhateverTheClockDoes() throws {
    var clock = StampClock(newest: 0, learnedAt: 0)
    let stamps = try [now, now, now - year, -5, now + year, now].map { try clock.next(now: $0) }
    #expect(zip(stamps, stamps.dropFirst()).allSatisfy(<))
    #expect(stamps[0] >> StampClock.randomBits == now)
  }

  @Test func timeRunsOnFromAFastStamp() throws {
    var clock = StampClock(newest: (now + 5 * year) << StampClock.randomBits, learnedAt: now)
    #expect(try clock.next(now: now + 250) >> StampClock.randomBits == now + 5 * year + 250)
  }

  @Test func aClockThatIsResetAndSetRightLeavesNoLead() throws {
    var clock = StampClock(newest: 0, learnedAt: 0)
    clock.observe((now + 900) << StampClock.randomBits, now: 60_000)
    for time in [now, 60_000, now + 10, 60_000, now + 15, now - year, now + 20] {
      _ = try clock.next(now: time)
    }
    #expect(try clock.next(now: now + 5_000) >> StampClock.randomBits < now + 10_000)
  }

  @Test func anAbsurdClockIsRefused() {
    var clock = StampClock(newest: 0, learnedAt: 0)
    #expect(refusal { try clock.next(now: .max) }?.code == .limitExceeded)
  }

  @Test func theLogHoldsEachCurrentMarkInOrder() throws {
    let sandbox = try Sandbox()
    let outline = try sandbox.tree("A(a), B(b)").outline()
    try outline.expand(["A", "B"])
    try outline.expandAll()
    try outline.collapse(["A"], recursively: true)
    let log = try sandbox.connection().all(
      """
      SELECT node || ':' || reach || ':' || (value & 1), value >> 1
      FROM change_log JOIN mark USING (profile, flag, node, reach) ORDER BY change_log.sequence
      """
    ) { (mark: $0.string(0), stamp: $0.int64(1)) }
    #expect(log.map(\.mark) == ["B:0:1", ":1:1", "A:0:0", "A:1:0"])
    #expect(log[0].stamp < log[1].stamp)
    #expect(log[1].stamp < log[2].stamp)
    #expect(log[2].stamp == log[3].stamp)
  }
}
