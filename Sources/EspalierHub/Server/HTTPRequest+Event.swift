#if Hub
  import CEvent
  import Foundation

  extension HTTPRequest {
    private static let methods: [UInt32: String] = [
      EVHTTP_REQ_GET.rawValue: "GET", EVHTTP_REQ_POST.rawValue: "POST",
      EVHTTP_REQ_HEAD.rawValue: "HEAD", EVHTTP_REQ_PUT.rawValue: "PUT",
      EVHTTP_REQ_DELETE.rawValue: "DELETE", EVHTTP_REQ_OPTIONS.rawValue: "OPTIONS",
    ]

    init(_ request: OpaquePointer) {
      let uri = evhttp_request_get_evhttp_uri(request)
      let input = evhttp_request_get_input_buffer(request)
      var body = Data(count: evbuffer_get_length(input))
      if !body.isEmpty {
        _ = body.withUnsafeMutableBytes { evbuffer_remove(input, $0.baseAddress, $0.count) }
      }
      self.init(
        method: Self.methods[evhttp_request_get_command(request).rawValue] ?? "OTHER",
        path: uri.flatMap(evhttp_uri_get_path).map { String(cString: $0) } ?? "",
        query: uri.flatMap(evhttp_uri_get_query).map { String(cString: $0) } ?? "",
        authorization: evhttp_find_header(
          evhttp_request_get_input_headers(request), "Authorization"
        ).map { String(cString: $0) }, body: body)
    }
  }
#endif
