import EspalierSystem

#if canImport(Darwin) && !os(macOS)
  import os
#endif

/// How much more memory the process may use before the system ends it.
///
/// No allocation fails at that limit. The system grants the memory, and kills the process that fills it.
enum AvailableMemory {
  /// The bytes that are left, or nil where no limit is known, as on macOS, which swaps as long as it has disk.
  static var bytes: Int? {
    #if os(Linux)
      lastReading.withLock { reading in
        let now: ContinuousClock.Instant = .now
        if let reading, now < reading.expiry { return reading.bytes }
        let bytes = limits.availableBytes()
        reading = (bytes, now + readingLife)
        return bytes
      }
    #elseif os(macOS)
      nil
    #else
      // It gives 0 to a process that is no app, as in the simulator.
      let bytes = os_proc_available_memory()
      return bytes > 0 ? bytes : nil
    #endif
  }

  #if os(Linux)
    private static let limits: LinuxMemoryLimits = LinuxMemoryLimits()

    /// How long a reading is reused, as some callers ask at each line. A process fills only a few megabytes in it.
    private static let readingLife: Duration = .milliseconds(2)
    private static let lastReading: Locked<(bytes: Int?, expiry: ContinuousClock.Instant)?> =
      Locked(nil)
  #endif
}
