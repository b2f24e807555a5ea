// A program that knows only the public API: it imports, toggles, observes and syncs.
import Espalier
import EspalierFormats
import EspalierHTTP
import EspalierReaders
import Foundation

func require(_ holds: Bool, _ step: String) {
  print(holds ? "ok" : "FAILED", step)
  if !holds { exit(1) }
}

/// Carries messages as JSON, as a transport of an app's own would.
struct Courier: SyncTransport {
  let peer: Store

  func response(to request: SyncRequest) async throws -> SyncResponse {
    let arrived = try JSONDecoder().decode(SyncRequest.self, from: JSONEncoder().encode(request))
    guard arrived.user == "ana" else { throw EspalierError(.unauthorized, "this is Ana's peer") }
    return try await peer.response(to: arrived)
  }
}

let source = try SourceReader().read(path: "orchard.csv").source
let laptop = try Store(path: "laptop.db")
let phone = try Store(path: "phone.db")
for store in [laptop, phone] {
  require(try store.user(named: "ana").tree().import(source).added == 20, "import")
}

let onLaptop = try laptop.user(named: "ana").tree().outline()
let onPhone = try phone.user(named: "ana").tree().outline()
require(try onLaptop.toggle("pome").changes.inserted == [1..<4], "toggle")

let signals = onPhone.refreshSignals()
require(try laptop.user(named: "ana").sync(with: phone).sent == 1, "sync with a store")
for await _ in signals { break }
require(try onPhone.refresh().inserted == [1..<4], "observe")

try onPhone.select(["apple"])
try await laptop.user(named: "ana").sync(through: Courier(peer: phone), peer: "phone")
try onLaptop.refresh()
require(try onLaptop.row(at: 0).check == .mixed, "sync through a transport")

require(
  try TreeWriter(format: .markdown).text(of: phone.user(named: "ana").tree().nodes).hasPrefix(
    "- Pome fruit"), "export")

do {
  _ = try HubClient(url: URL(filePath: "/not-a-hub"), token: "token")
  require(false, "refuse a URL that is no hub's")
} catch let error as EspalierError {
  require(error.code == .invalidInput, "refuse a URL that is no hub's")
}

do {
  _ = try SourceReader.withLibraries().read(bytes: [0x1F, 0x8B, 8, 0])
  require(false, "name the trait that gzip needs")
} catch let error as EspalierError {
  require(error.remedies == [.addReaders], "name the trait that gzip needs")
}
