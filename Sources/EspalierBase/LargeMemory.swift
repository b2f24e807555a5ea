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
    preferHugePages(for: UnsafeRawBufferPointer(start: memory, count: size))
    return memory
  }

  /// Asks for huge pages for memory that is yet to be filled. It is only advice: if it is not taken, small ones serve.
  @usableFromInline
  package static func preferHugePages(for memory: UnsafeRawBufferPointer) {
    #if os(Linux)
      guard memory.count >= 2 * hugePage, let base = memory.baseAddress else { return }
      let start =
        UnsafeMutableRawPointer(mutating: base) + (-Int(bitPattern: base) & (hugePage - 1))
      madvise(start, (base + memory.count - UnsafeRawPointer(start)) & -hugePage, MADV_HUGEPAGE)
    #endif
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
  /// Makes room for many elements in huge pages, in which reading at random takes far less time.
  @inlinable
  package mutating func reserveLargeCapacity(_ wanted: Int) {
    guard wanted > capacity else { return }
    var larger: [Element] = []
    larger.reserveCapacity(wanted)
    larger.withUnsafeBufferPointer {
      LargeMemory.preferHugePages(
        for: UnsafeRawBufferPointer(
          start: $0.baseAddress, count: wanted * MemoryLayout<Element>.stride))
    }
    larger += self[...]
    self = larger
  }

  /// An array of one value, in huge pages if it is large.
  @inlinable
  package init(largeRepeating value: Element, count: Int) {
    self = []
    reserveLargeCapacity(count)
    self += repeatElement(value, count: count)
  }

  /// Refuses to go on if the next append would need more memory than there is.
  @inlinable
  package func requireRoomToAppend() throws {
    if count == capacity { try LargeMemory.require(2 * count * MemoryLayout<Element>.stride) }
  }
}
