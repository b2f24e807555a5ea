import Espalier
import EspalierFormats
import TestSupport
import Testing

struct ReaderRemedyTests {
  private static let refusals: [(String, Remedy)] = [
    ("id,is_parent,belongs_to\n1,1,\n2,0,1\n", .set(.parentColumn)),
    ("id,name,level\n1,a,1\n2,b,2\n", .set(.parentColumn)),
    (
      "id,reportsTo,firstName,lastName,title\n1,,A,B,Boss\n2,1,C,D,Clerk\n",
      .choose(.nameColumn, among: ["firstName", "lastName", "title"])
    ),
    (
      #"[{"a":"x","b":"y","children":[{"a":"z","b":"w"}]}]"#,
      .choose(.nameColumn, among: ["a", "b"])
    ),
    (#"[{"id":1,"name":"A","children":[{"id":1,"name":"b"}]}]"#, .set(.ignoresIDs)),
    ("id,parent,name\n1,,A\n2,1,B\n3,9,C\n", .adoptOrphans),
    ("id,parent,name\n1,,A\n2,1,B\n3,9,C\n", .addParents),
    ("id\tparent\tname\tnote\n1\t\t\"big\n2\t1\tB\n3\t1\tpipe 5\"\n", .readAsCSVWithTabs),
    ("var tree = {\n  name: 'A',\n  children: [\n    {name: 'b'}\n  ]\n};\n", .readAsOutline),
  ]

  @Test(arguments: refusals)
  func aRefusalOffersWhatWouldSettleIt(text: String, remedy: Remedy) {
    expectRefusal(of: text, offering: remedy)
  }

  @Test func onlyTheOptionsThatClashAreToBeLeftOut() {
    let error = refusal {
      try readNames("a,b\n") {
        $0.isFlat = true
        $0.pathColumn = "a"
        $0.nameColumn = "b"
      }
    }
    #expect(error?.remedies == [.leaveOut([.pathColumn]), .leaveOut([.isFlat])])
  }

  @Test func aReadingOffersWhatItPassedOver() throws {
    var reader = SourceReader()
    #expect(try reader.read(bytes: "id,parent\n1,\n2,1\n".utf8).remedies == [])
    #expect(try reader.read(bytes: "id,parent\n1,9\n2,1\n".utf8).remedies == [.addParents])
    reader.format = .markdown
    #expect(try reader.read(bytes: "# T\n- a\n".utf8).remedies == [.set(.usesHeadings)])
  }
}
