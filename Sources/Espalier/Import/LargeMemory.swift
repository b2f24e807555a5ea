#if canImport(Glibc)
  import Glibc
#endif

package enum LargeMemory {
  private static let hugePage: Int = 2 << 20

  /// Asks for huge pages where there are any: faulting in small ones is a tenth of a large import.
  package static func allocate(_ size: Int) -> UnsafeMutableRawPointer {
    guard size >= 4 * hugePage else { return .allocate(byteCount: size, alignment: 1) }
    let memory: UnsafeMutableRawPointer = .allocate(byteCount: size, alignment: hugePage)
    #if os(Linux)
      // Only advice: if it is not taken, small pages serve.
      madvise(memory, size, MADV_HUGEPAGE)
    #endif
    return memory
  }
}
