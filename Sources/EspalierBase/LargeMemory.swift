import EspalierSystem

/// Memory whose size the input decides. Swift ends the process when an allocation fails, and the system
/// ends one that passes its limit, so whatever grows with input asks here first.
@usableFromInline
package enum LargeMemory {
  private static let hugePage: Int = 2 << 20
  /// What is kept free for the small allocations that don't ask.
  private static let reserve: Int = 48 << 20

  /// Allocates memory, in huge pages where there are any: faulting in small ones is a tenth of a large import.
  package static func allocate(_ size: Int) -> UnsafeMutableRawPointer {
    guard size >= 4 * hugePage else { return .allocate(byteCount: size, alignment: 1) }
    let memory: UnsafeMutableRawPointer = .allocate(byteCount: size, alignment: hugePage)
    #if os(Linux)
      // Only advice: if it is not taken, small pages serve.
      madvise(memory, size, MADV_HUGEPAGE)
    #endif
    return memory
  }

  /// Refuses input that needs so many more bytes than the process could have.
  @usableFromInline
  package static func require(_ size: Int) throws {
    guard size >= hugePage else { return }
    try require(size, outOf: AvailableMemory.bytes)
    try requireAllocation(of: size)
  }

  /// Refuses input that is too large to be mapped from a temporary file. Only a piece of it need fit in
  /// the memory that is left, since the system can drop the rest.
  package static func requireMapping(of size: Int) throws {
    guard size >= hugePage else { return }
    // A temporary file in tmpfs does take memory as it grows.
    try require(hugePage, outOf: AvailableMemory.bytes)
    try requireAllocation(of: size)
  }

  /// Refuses so many bytes unless they leave some of those that are available, if that is known.
  package static func require(_ size: Int, outOf available: Int?) throws {
    // Less is kept free beside a small input, which then still fits in a small container.
    let margin = min(reserve / 3 + size / 2, reserve)
    if let available, size > available - margin { throw tooLarge }
  }

  /// Refuses a size that `ulimit` or the machine's whole memory rules out.
  private static func requireAllocation(of size: Int) throws {
    guard size / sysconf(Int32(_SC_PAGESIZE)) < sysconf(Int32(_SC_PHYS_PAGES)) else {
      throw tooLarge
    }
    let trial = mmap(nil, size + reserve, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0)
    guard trial != MAP_FAILED, munmap(trial, size + reserve) == 0 else { throw tooLarge }
  }

  private static var tooLarge: EspalierError {
    EspalierError(
      .limitExceeded,
      "it is too large for the memory that is left, which is the limit here; allow the program more memory, or give it less at a time"
    )
  }
}

extension Array {
  /// Refuses to go on if the next append would need more memory than there is.
  @inlinable
  package func requireRoomToAppend() throws {
    if count == capacity { try LargeMemory.require(2 * count * MemoryLayout<Element>.stride) }
  }
}
