import Espalier
import EspalierFormats
import Foundation
import TestSupport
import Testing

struct FolderReaderTests {
  @Test func linksAreLeavesAndEntriesAreSorted() throws {
    let files = try Sandbox()
    let sandbox = try Sandbox()
    try FileManager.default.createDirectory(
      atPath: files.path("top/b/empty"), withIntermediateDirectories: true)
    try files.write("top/b/c.txt", "12345")
    try files.write("top/.a", "")
    try FileManager.default.createSymbolicLink(
      atPath: files.path("top/b/up"), withDestinationPath: "..")
    let tree = try sandbox.tree(SourceReader().read(path: files.path("top") + "/.").source)
    #expect(
      try tree.nodes.descendants(of: nil).map { "\($0.id) \($0.data ?? "")" } == [
        #"top {"type":"folder"}"#, #"top/.a {"type":"file","size":0}"#, #"top/b {"type":"folder"}"#,
        #"top/b/c.txt {"type":"file","size":5}"#, #"top/b/empty {"type":"folder"}"#,
        #"top/b/up {"type":"link","target":".."}"#,
      ])
  }

  @Test func aFileWithTwoNamesHasItsSizeOnce() throws {
    let files = try Sandbox()
    try files.write("a", "12345")
    try #require(link(files.path("a"), files.path("b")) == 0)
    let nodes = try SourceReader().read(path: files.folder.path).source.firstNodes(3).dropFirst()
    #expect(
      nodes.map(\.data) == [#"{"type":"file","size":5}"#, #"{"type":"file","linkedSize":5}"#])
  }

  @Test func aFolderMayBeDeeperThanAPathCanBeLong() throws {
    let files = try Sandbox()
    let name = String(repeating: "n", count: 100)
    var descriptors = [open(files.folder.path, O_RDONLY)]
    for level in 0..<100 {
      try #require(mkdirat(descriptors[level], name, 0o700) == 0)
      descriptors.append(openat(descriptors[level], name, O_RDONLY))
    }
    defer {
      for descriptor in descriptors.reversed() {
        unlinkat(descriptor, name, AT_REMOVEDIR)
        close(descriptor)
      }
    }
    #expect(try SourceReader().read(path: files.folder.path).source.statistics.depth == 101)
  }
}
