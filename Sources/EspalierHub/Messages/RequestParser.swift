#if Hub
  import CEspalierServer
  import Espalier

  /// Gathers one request from its pieces, with http-parser.
  final class RequestParser {
    /// The largest head. A wait's query may hold a long user's name and cursor, with every byte escaped.
    private static let headBytes: UInt32 = 32 << 10
    private static let malformed: HTTPError = HTTPError(
      400, "badRequest", "this is not valid HTTP, or its head is over 32 KiB")

    private static let settings: http_parser_settings = {
      http_parser_set_max_header_size(headBytes)
      var settings = http_parser_settings()
      settings.on_url = { parser, start, count in
        RequestParser.with(parser) { $0.target += bytes(start, count) }
      }
      settings.on_header_field = { parser, start, count in
        RequestParser.with(parser) { $0.add(name: bytes(start, count)) }
      }
      settings.on_header_value = { parser, start, count in
        RequestParser.with(parser) { $0.add(value: bytes(start, count)) }
      }
      settings.on_headers_complete = { parser in RequestParser.with(parser) { try $0.endHead() } }
      settings.on_chunk_header = { parser in RequestParser.with(parser) { try $0.requireRoom() } }
      settings.on_body = { parser, start, count in
        RequestParser.with(parser) { try $0.add(body: bytes(start, count)) }
      }
      settings.on_message_complete = { parser in RequestParser.with(parser) { try $0.end() } }
      return settings
    }()

    /// As much of the request as has come.
    private(set) var request: HTTPRequest = HTTPRequest()
    private(set) var isWhole: Bool = false
    /// Whether the client waits to be told to send its body.
    var expectsContinue: Bool = false

    private let parser: UnsafeMutablePointer<http_parser> = .allocate(capacity: 1)
    private let bodyLimit: Int
    private var target: [UInt8] = []
    private var field: (name: [UInt8], value: [UInt8]?) = ([], nil)
    private var input: UnsafeRawBufferPointer = UnsafeRawBufferPointer(start: nil, count: 0)
    /// What is still to come of the line break after a chunk, which http-parser skips unseen.
    private var chunkEnd: [UInt8] = []
    private var hasHead: Bool = false
    private var refusal: (any Error)?

    init(bodyLimit: Int) {
      self.bodyLimit = bodyLimit
      parser.initialize(to: http_parser())
      http_parser_init(parser, HTTP_REQUEST)
      parser.pointee.data = Unmanaged.passUnretained(self).toOpaque()
    }

    deinit {
      parser.deallocate()
    }

    /// Takes in bytes, and returns how many of them belong to this request.
    func parse(_ bytes: UnsafeRawBufferPointer) throws(HTTPError) -> Int {
      var settings = Self.settings
      input = bytes
      guard takeChunkEnd(from: 0) else { throw Self.malformed }
      let count = http_parser_execute(
        parser, &settings, bytes.baseAddress?.assumingMemoryBound(to: CChar.self), bytes.count)
      let status = http_errno(parser.pointee.http_errno)
      guard status != HPE_OK, status != HPE_PAUSED else { return count }
      // In a body, that is a chunk's size that no integer holds.
      throw refusal as? HTTPError
        ?? (hasHead && status == HPE_INVALID_CONTENT_LENGTH
          ? .bodyTooLarge(limit: bodyLimit) : Self.malformed)
    }

    private func add(name piece: UnsafeRawBufferPointer) {
      if field.value != nil { endField() }
      field.name += piece
    }

    private func add(value piece: UnsafeRawBufferPointer) {
      if field.value == nil { field.value = [] }
      field.value? += piece
    }

    private func add(body piece: UnsafeRawBufferPointer) throws {
      request.body += piece
      guard parser.pointee.flags & F_CHUNKED.rawValue != 0, parser.pointee.content_length == 0,
        let start = piece.baseAddress, let base = input.baseAddress
      else { return }
      chunkEnd = Array("\r\n".utf8)
      guard takeChunkEnd(from: start - base + piece.count) else { throw Self.malformed }
    }

    private func takeChunkEnd(from offset: Int) -> Bool {
      let arrived = input.dropFirst(offset).prefix(chunkEnd.count)
      defer { chunkEnd.removeFirst(arrived.count) }
      return chunkEnd.starts(with: arrived)
    }

    private func endField() {
      defer { field = ([], nil) }
      let name = String(decoding: field.name.lazy.map(\.asciiLowercased), as: UTF8.self)
      guard !hasHead, let header = HTTPRequest.Header(rawValue: name), var value = field.value
      else { return }
      while value.last == 0x20 || value.last == 0x09 { value.removeLast() }
      let text = String(decoding: value, as: UTF8.self)
      request.headers[header] = request.headers[header].map { "\($0), \(text)" } ?? text
    }

    private func endHead() throws {
      endField()
      hasHead = true
      guard parser.pointee.http_major == 1,
        request.list(.transferEncoding).allSatisfy({ $0 == "chunked" })
      else { throw Self.malformed }
      request.method = String(cString: http_method_str(http_method(parser.pointee.method)))
      request.keepsAlive = http_should_keep_alive(parser) != 0
      readTarget()
      if parser.pointee.flags & F_CONTENTLENGTH.rawValue != 0 { try requireRoom() }
      expectsContinue = parser.pointee.http_minor > 0 && request.list(.expect) == ["100-continue"]
    }

    private func readTarget() {
      let parts = target.prefix { $0 != UInt8(ascii: "#") }.split(
        separator: UInt8(ascii: "?"), maxSplits: 1, omittingEmptySubsequences: false)
      // A proxy may send a whole URL, whose path starts at the third slash.
      let slashes = parts[0].indices.lazy.filter { parts[0][$0] == UInt8(ascii: "/") }
      let start = slashes.first == 0 ? 0 : slashes.dropFirst(2).first ?? parts[0].endIndex
      request.path = String(decoding: parts[0][start...], as: UTF8.self)
      request.query = String(decoding: parts.dropFirst().joined(), as: UTF8.self)
    }

    /// Throws if the body or the chunk that has just been announced would pass the limit.
    private func requireRoom() throws {
      guard parser.pointee.content_length <= bodyLimit - request.body.count else {
        throw HTTPError.bodyTooLarge(limit: bodyLimit)
      }
    }

    private func end() throws {
      guard
        request.headers[.host].map({ !$0.utf8.contains(UInt8(ascii: ",")) })
          ?? (parser.pointee.http_minor == 0)
      else {
        throw HTTPError(400, "badRequest", "a request in HTTP/1.1 must have one Host header")
      }
      isWhole = true
      http_parser_pause(parser, 1)
    }

    private static func with(
      _ parser: UnsafeMutablePointer<http_parser>?, _ step: (RequestParser) throws -> Void
    ) -> Int32 {
      guard let context = parser?.pointee.data else { return -1 }
      let owner = Unmanaged<RequestParser>.fromOpaque(context).takeUnretainedValue()
      do { try step(owner) } catch { owner.refusal = error }
      return owner.refusal == nil ? 0 : -1
    }
  }

  private func bytes(_ start: UnsafePointer<CChar>?, _ count: Int) -> UnsafeRawBufferPointer {
    UnsafeRawBufferPointer(start: start, count: count)
  }
#endif
