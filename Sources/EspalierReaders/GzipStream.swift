#if Readers
  import CEspalierReaders
  import Espalier

  /// Unpacks gzip, of which several may be joined end to end.
  final class GzipStream {
    private let zlib: espalier_zlib
    /// zlib's state, which must not move, since zlib keeps its address.
    private let stream: UnsafeMutablePointer<z_stream> = .allocate(capacity: 1)
    private var rest: Bytes
    private var isBetweenFiles: Bool = false

    init(_ bytes: Bytes, zlib: espalier_zlib) throws {
      rest = bytes
      self.zlib = zlib
      stream.initialize(to: z_stream())
      // The 16 asks for gzip's header and checksum.
      guard
        zlib.inflateInit2_(stream, MAX_WBITS + 16, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size))
          == Z_OK
      else {
        throw EspalierError(.limitExceeded, "zlib cannot start, for lack of memory")
      }
    }

    deinit {
      _ = zlib.inflateEnd(stream)
      stream.deallocate()
    }

    func fill(_ target: UnsafeMutablePointer<UInt8>, room: Int) throws -> Int {
      stream.pointee.next_out = target
      stream.pointee.avail_out = UInt32(room)
      while stream.pointee.avail_out == room {
        // A tape pads the last one with zeros.
        if isBetweenFiles, rest.allSatisfy({ $0 == 0 }) { return 0 }
        let offered = min(rest.count, 1 << 30)
        stream.pointee.next_in = UnsafeMutablePointer(mutating: rest.baseAddress)
        stream.pointee.avail_in = UInt32(offered)
        let status = zlib.inflate(stream, Z_NO_FLUSH)
        rest = rest.part(offered - Int(stream.pointee.avail_in)..<rest.count)
        isBetweenFiles = status == Z_STREAM_END
        guard status == Z_OK || isBetweenFiles && zlib.inflateReset(stream) == Z_OK else {
          let cause = stream.pointee.msg.map { "damaged (\(String(cString: $0)))" } ?? "cut off"
          throw EspalierError(.invalidInput, "the gzip file is \(cause); get it again")
        }
      }
      return room - Int(stream.pointee.avail_out)
    }
  }
#endif
