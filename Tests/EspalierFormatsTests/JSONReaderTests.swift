import Espalier
import EspalierFormats
import TestSupport
import Testing

struct JSONReaderTests {
  /// Written with `'` for `"`.
  private static let nested =
    "[{'name':'Animals','children':[{'children':[{'name':'Robin'},{'name':'Wren'}],'name':'Birds'},{'name':'Fish','children':null}]},{'name':'Plants','children':[{'name':'Moss','children':[]}]}]"
  private static let rows = [
    "{'id':3,'parent':2,'name':'Robin'}", "{'id':'1','name':'Animals'}",
    "{'id':2,'parent':1,'name':'Birds'}",
    "{'id':4,'parent':'2','name':'Wren'}", "{'id':5,'parent':1,'name':'Fish'}",
    "{'id':6,'parent':null,'name':'Plants'}", "{'id':7,'parent':6,'name':'Moss'}",
  ]
  private static let flat = "[\(rows.joined(separator: ","))]"
  private static let keyed = "{'Animals':{'Birds':['Robin','Wren'],'Fish':[]},'Plants':['Moss']}"

  private static func json(_ text: String) -> String { text.replacing("'", with: "\"") }

  @Test(arguments: [
    nested, flat, keyed, rows.joined(separator: "\r\n\n"),
    nested.replacing("children", with: "detailArray").replacing("name", with: "Text"),
    nested.replacing("children", with: "staff"),
    nested.replacing("children", with: "items").replacing("name", with: "deptName"),
    flat.replacing("parent", with: "parentID").replacing("'id", with: "'childrenID"),
    flat.replacing("null", with: "NaN"),
    flat.replacing("'name'", with: "'children':[],'label'"),
    "{'code':0,'msg':'','data':\(flat)}", "{'code':0,'data':{'total':7,'list':\(nested)}}",
    "{'version':2,'taxonomy':\(keyed)}", "{'children':\(nested)}",
    "{'name':'Our zoo','items':\(flat)}",
    "{'users':[{'id':1,'name':'Ann'}],'departments':\(flat)}",
    "{'meta':{'name':'x'},'things':\(nested)}",
    "// saved by hand\n/* twice */ \(nested.dropLast()),]",
    "[\(rows[..<3].joined(separator: ","))]\n[\(rows[3...].joined(separator: ","))]",
    "{'Animals':{'Birds':{'Robin':1,'Wren':2},'Fish':null},'Plants':{'Moss':{}}}",
    "{'Animals':{'Birds':{'Robin':{'legs':2},'Wren':{'legs':2}},'Fish':{'legs':0}},'Plants':['Moss']}",
    "[{'Animals':[{'Birds':['Robin','Wren']},'Fish']},{'Plants':['Moss']}]",
    "{'Animals':[{'name':'Birds','children':['Robin','Wren']},{'name':'Fish'}],'Plants':[{'name':'Moss'}]}",
    "{'roots':{'a':{'name':'Animals','children':[{'name':'Birds','children':['Robin','Wren']},'Fish']},'b':{'name':'Plants','children':['Moss']},'n':'1'},'version':1}",
    "[{'name':'Animals','city':[{'name':'Birds','area':['Robin','Wren']},{'name':'Fish','area':[]}]},{'name':'Plants','city':[{'name':'Moss'}]}]",
    "{'Animals':['Birds','Fish'],'Birds':['Robin','Wren'],'Plants':['Moss']}",
    "[{'id':1,'name':'Animals','child_ids':[2,5]},{'id':5,'name':'Fish'},{'id':2,'name':'Birds','child_ids':[3,4]},{'id':3,'name':'Robin'},{'id':4,'name':'Wren'},{'id':6,'name':'Plants','child_ids':[7]},{'id':7,'name':'Moss'}]",
    "{'a':{'name':'Animals'},'b':{'name':'Birds','parent':'a'},'r':{'name':'Robin','parent':'b'},'w':{'name':'Wren','parent':'b'},'f':{'name':'Fish','parent':'a'},'p':{'name':'Plants'},'m':{'name':'Moss','parent':'p'}}",
    "[['name','parent'],['Animals',null],['Birds','Animals'],['Robin','Birds'],['Wren','Birds'],['Fish','Animals'],['Plants',null],['Moss','Plants']]",
    "['Animals/Birds/Robin','Animals/Birds/Wren','Animals/Fish','Plants/Moss']",
    "[{'path':'Animals/Birds/Robin'},{'path':'Animals/Birds/Wren'},{'path':'Animals/Fish'},{'path':'Plants/Moss'}]",
    "[{'data':{'text':'Animals'},'children':[{'data':{'text':'Birds'},'children':[{'data':{'text':'Robin'}},{'data':{'text':'Wren'}}]},{'data':{'text':'Fish'}}]},{'data':{'text':'Plants'},'children':[{'data':{'text':'Moss'}}]}]",
    "{'success':true,'total_rows':2,'msg':\(nested)}",
    "{'realms':[{'realm':'Animals','groups':[{'group':'Birds','kinds':['Robin','Wren']},{'group':'Fish'}]},{'realm':'Plants','groups':[{'group':'Moss'}]}]}",
    "[{'path':['Animals','Birds','Robin']},{'path':['Animals','Birds','Wren']},{'path':['Animals','Fish']},{'path':['Plants','Moss']}]",
    nested.replacing("'name':'Fish'", with: "'name':'Fish','subtotal':[1,2]"),
    "\(nested.dropLast()),{'type':'report','files':4}]",
  ])
  func eachShapeGivesTheSameTree(text: String) throws {
    #expect(try readNames(Self.json(text)) == zoo)
  }

  @Test(arguments: [
    (
      "{'name':'A','size':1.50,'children':[{'name':'b','tags':['x',{'y':null}]}]}",
      ["A<:A{'size':1.50}", "A/b<A:b{'tags':['x',{'y':null}]}"]
    ),
    (
      "[{'id':12345678901234567890123,'parent':0},{'id':'03','parent':'12345678901234567890123'}]",
      ["12345678901234567890123<:12345678901234567890123", "03<12345678901234567890123:03"]
    ),
    ("{'id':'r','children':[{'id':'k'},'bare']}", ["r<:r", "k<r:k", "r/bare<r:bare"]),
    (
      "{'code':1,'name':'A','children':[{'code':1,'name':'b'}]}",
      ["A<:A{'code':1}", "A/b<A:b{'code':1}"]
    ),
    (
      "[{'pk':1,'fields':{'name':'A','parent':null}},{'pk':2,'fields':{'name':'b','parent':1}}]",
      ["1<:A", "2<1:b"]
    ),
    ("[{'id':1,'name':'A'},{'id':2,'name':'b','parent':{'id':1,'name':'A'}}]", ["1<:A", "2<1:b"]),
    (
      "{'id':1,'name':'A','parentId':0,'children':[{'id':2,'name':'b','parentId':1}]}",
      ["1<:A{'parentId':0}", "2<1:b{'parentId':1}"]
    ),
    (
      "{'Wear':{'Kids':['Caps'],'Men':['Ties']}}",
      [
        "Wear<:Wear", "Wear/Kids<Wear:Kids", "Wear/Kids/Caps<Wear/Kids:Caps", "Wear/Men<Wear:Men",
        "Wear/Men/Ties<Wear/Men:Ties",
      ]
    ),
    ("{'86':{'11':'North'},'11':{'111':'Town'}}", ["86<:86", "11<86:North", "111<11:Town"]),
    (#"{'name':'\ud83c\udf33\u00e9\n'}"#, ["🌳é\n<:🌳é\n"]),
  ])
  func idsNamesAndDataAreKept(text: String, nodes: [String]) throws {
    #expect(try readTree(Self.json(text)) == nodes.map(Self.json))
  }

  @Test func flagsBecomeDefaults() throws {
    let text = Self.json(
      "{'name':'A','isExpand':true,'children':[{'name':'b','selected':1},{'name':'c','selected':false}]}"
    )
    let sandbox = try Sandbox()
    let rows = try sandbox.tree(SourceReader().read(bytes: text.utf8).source).outline().rows(
      in: 0...)
    #expect(rows.map { "\($0.name) \($0.check)\($0.data ?? "")" } == ["A mixed", "b on", "c off"])
  }

  @Test func optionsSettleWhatCannotBeTold() throws {
    let two = Self.json("{'old':\(Self.flat),'new':{'all':\(Self.flat)},'more':\(Self.flat)}")
    expectRefusal(of: two, offering: .choose(.wrapperKey, among: ["old", "more", "."]))
    #expect(try readNames(two) { $0.wrapperKey = "new.all" } == zoo)

    let lists = Self.json("[{'name':'A','cats':[{'name':'b'}],'dogs':[{'name':'c'}]}]")
    expectRefusal(of: lists, offering: .set(.childrenKeys, to: ["cats"]))
    #expect(try readNames(lists) { $0.childrenKeys = ["cats", "dogs"] } == "A(b, c)")

    let repeated = Self.json("[{'id':1,'name':'A',\n'children':[{'id':1,'name':'b'}]}]")
    expectRefusal(of: repeated, saying: #"line 2: the id "1" is already used on line 1"#)
    #expect(try readRows(repeated.utf8) { $0.ignoresIDs = true }.map(\.id) == ["A", "A/b"])

    let localised = Self.json(
      "[{'name':{'en':'A','fr':'Á'},'children':[{'name':{'en':'b','fr':'ß'}}]}]")
    expectRefusal(of: localised, offering: .choose(.nameColumn, among: ["name.en", "name.fr"]))
    #expect(try readNames(localised) { $0.nameColumn = "name.fr" } == "Á(ß)")
  }

  @Test(arguments: [
    ("{'nodes':[{'id':'a'},{'id':'b'}],'edges':[{'source':'a','target':'b'}]}", "graph"),
    ("{'name':'pkg','version':'1.0','private':true}", "cannot tell where"),
    ("[{'id':1,'children':[2]},{'id':2,'children':[1]}]", "cycle"),
    ("[{'id':1,'children':[3]},{'id':2,'children':[3]},{'id':3}]", "already used"),
    ("[{'id':1,'parent':null},{'id':2,'parent':[1,3]}]", "several values"),
    ("['A',['b','c']]", "a list stands directly in a list"),
    ("{\nname: 'A'}", "line 2: this is not valid JSON"),
    ("var tree = {\n  name: 'A',\n  children: [\n    {name: 'b'}\n  ]\n};\n", "program code"),
    ("[{'name':'A','capital':'x','towns':['b']}]", "\"towns\" are children"),
    ("[]", "no nodes"),
  ])
  func aDoubtfulDocumentIsRefused(text: String, cause: String) {
    expectRefusal(of: Self.json(text), saying: cause)
  }

  @Test func noCutOffDocumentIsAccepted() {
    let text = Array(Self.json(Self.nested).utf8)
    for end in 1..<text.count {
      #expect(refusal { try SourceReader().read(bytes: text[..<end]) } != nil)
    }
  }

  @Test func depthIsLimitedAndNothingRecurses() throws {
    func chain(_ levels: Int) -> String {
      String(repeating: #"{"name":"n","children":["#, count: levels)
        + String(repeating: "]}", count: levels)
    }
    #expect(try SourceReader().read(bytes: chain(10_000).utf8).source.statistics.depth == 10_000)
    expectRefusal(of: chain(10_001), saying: "depth limit")
    expectRefusal(of: String(repeating: "[", count: 500_000), saying: "depth limit")
  }
}
