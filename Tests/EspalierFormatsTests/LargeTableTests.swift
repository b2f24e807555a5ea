import Espalier
import EspalierFormats
import TestSupport
import Testing

/// Tables that are large enough for a second thread to read them.
struct LargeTableTests {
  private static func table(replacing changes: [Int: String] = [:]) -> String {
    let rows = (1...30_000).map {
      changes[$0] ?? "x,\($0),\($0 / 10),\"Node \($0), with a name that fills the file\""
    }
    return (["note,id,parent,name"] + rows).joined(separator: "\n") + "\n"
  }

  @Test func everyRowGivesItsNode() throws {
    let source = try SourceReader().read(bytes: Self.table().utf8).source
    let nodes = source.firstNodes(40_000)
    #expect(nodes.count == 30_000)
    #expect(nodes.allSatisfy { $0.name.hasPrefix("Node \($0.id),") && $0.data == #"{"note":"x"}"# })
    #expect(nodes.allSatisfy { ($0.parent ?? "0") == "\((Int($0.id.text) ?? 0) / 10)" })
  }

  @Test(arguments: [
    ([20_000: "x,,1,Nameless", 20_001: "x,1,2,3,4"], "line 20001"),
    ([29_000: "x,1,2,3,4", 29_001: "x,,1,Nameless"], "line 29001"),
  ])
  func theFirstFaultIsTheOneThatIsNamed(changes: [Int: String], place: String) {
    let error = refusal { try SourceReader().read(bytes: Self.table(replacing: changes).utf8) }
    #expect(error?.description.contains(place) == true)
  }
}
