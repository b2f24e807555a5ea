import Espalier
import EspalierFormats
import TestSupport

/// Every row of the tree that some bytes import as.
func readRows(
  _ bytes: some Sequence<UInt8>, _ configure: (inout SourceReader) -> Void = { _ in }
) throws -> [Row] {
  var reader = SourceReader()
  configure(&reader)
  let source = try reader.read(bytes: bytes).source
  let sandbox = try Sandbox()
  defer { withExtendedLifetime(sandbox) {} }
  let outline = try sandbox.tree(source).outline()
  try outline.expandAll()
  return try outline.rows(in: 0...)
}

/// The same, as "id<parent:name" and any data.
func readTree(_ text: String, _ configure: (inout SourceReader) -> Void = { _ in }) throws
  -> [String]
{
  try readRows(text.utf8, configure).map {
    "\($0.id)<\($0.parent ?? ""):\($0.name)\($0.data ?? "")"
  }
}
