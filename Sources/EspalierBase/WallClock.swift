import EspalierSystem

package enum WallClock {
  package static func millisecondsSince1970() -> Int64 {
    microsecondsSince1970() / 1_000
  }

  package static func microsecondsSince1970() -> Int64 {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Int64(time.tv_sec) * 1_000_000 + Int64(time.tv_nsec) / 1_000
  }
}
