#if Hub
  import CEspalierServer

  enum Gzip {
    /// zlib's window bits. The 16 asks for gzip's header and checksum.
    private static let window: Int32 = MAX_WBITS + 16
    private static let streamSize: Int32 = Int32(MemoryLayout<z_stream>.size)

    /// Packs bytes at the fastest level. Returns nil if zlib has no memory to work in.
    static func pack(_ bytes: [UInt8]) -> [UInt8]? {
      withStream(reading: bytes) { stream in
        guard
          deflateInit2_(
            stream, Z_BEST_SPEED, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
            streamSize) == Z_OK
        else { return nil }
        defer { deflateEnd(stream) }
        let step = fill(Int(deflateBound(stream, uLong(bytes.count))), from: stream) {
          deflate($0, Z_FINISH)
        }
        return step.status == Z_STREAM_END ? step.bytes : nil
      }
    }

    /// Unpacks bytes, and throws as soon as they are past the limit.
    static func unpack(_ bytes: [UInt8], limit: Int) throws -> [UInt8] {
      try withStream(reading: bytes) { stream in
        guard inflateInit2_(stream, window, ZLIB_VERSION, streamSize) == Z_OK else {
          throw HTTPError.overloaded
        }
        defer { inflateEnd(stream) }
        var unpacked: [UInt8] = []
        while true {
          let step = fill(1 << 16, from: stream) { inflate($0, Z_NO_FLUSH) }
          guard unpacked.count + step.bytes.count <= limit else {
            throw HTTPError.bodyTooLarge(limit: limit)
          }
          unpacked += step.bytes
          if step.status == Z_STREAM_END, stream.pointee.avail_in == 0 { return unpacked }
          // Several may be joined end to end.
          guard (step.status == Z_STREAM_END ? inflateReset(stream) : step.status) == Z_OK else {
            throw HTTPError(
              400, "badRequest",
              "the body is said to be gzip, and is damaged, cut off or something else")
          }
        }
      }
    }

    private static func withStream<Value>(
      reading bytes: [UInt8], _ body: (z_streamp) throws -> Value
    ) rethrows -> Value {
      try bytes.withUnsafeBufferPointer { input in
        var stream = z_stream()
        stream.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
        stream.avail_in = uInt(input.count)
        return try body(&stream)
      }
    }

    private static func fill(_ room: Int, from stream: z_streamp, by step: (z_streamp) -> Int32)
      -> (bytes: [UInt8], status: Int32)
    {
      var status = Z_OK
      let bytes = [UInt8](unsafeUninitializedCapacity: room) { output, count in
        stream.pointee.next_out = output.baseAddress
        stream.pointee.avail_out = uInt(room)
        status = step(stream)
        count = room - Int(stream.pointee.avail_out)
      }
      return (bytes, status)
    }
  }
#endif
