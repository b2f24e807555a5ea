import Espalier
import EspalierFormats
import Foundation
import TestSupport
import Testing

/// XML, bookmarks, Org, Newick, the taxdump, and the Markdown that CommonMark settles.
struct DocumentKindTests {
  @Test(arguments: [
    """
    <zoo><group name="Animals"><group name="Birds"><kind name="Robin"/><kind name="Wren"/></group>
    <kind name="Fish"/></group><group name="Plants"><kind name="Moss"/></group></zoo>
    """,
    """
    <?xml version="1.0"?><!DOCTYPE z [<!ELEMENT z ANY>]><z:z xmlns:z="u"><made>today</made>
    <c><title>Animals</title><children><c><title>Birds</title><children><c><title>Robin</title></c>
    <c><title><![CDATA[Wren]]></title></c></children></c><c><title>Fish</title><children/></c></children></c>
    <c><title>Plants</title><children><c><title>Moss</title></c></children></c></z:z>
    """,
    """
    <zoo><Animals><Birds><Robin/><Wren/></Birds><Fish/></Animals><Plants><Moss/></Plants></zoo>
    """,
    """
    <l><n text="Animals"><n text="Birds"><n>Robin</n><n>Wren</n></n><n>Fish</n></n><n text="Plants"><n>Moss</n></n></l>
    """,
    """
    <rows><r id="1" name="Animals"/><r id="2" parent="1" name="Birds"/><r id="3" parent="2" name="Robin"/>
    <r id="4" parent="2" name="Wren"/><r id="5" parent="1" name="Fish"/><r id="6" name="Plants"/>
    <r id="7" parent="6" name="Moss"/></rows>
    """,
    """
    <map version="1"><node TEXT="Animals"><icon BUILTIN="x"/><node><richcontent TYPE="NODE"><html><body>
    <p>Birds</p></body></html></richcontent><node TEXT="Robin"/><node TEXT="Wren"><font NAME="f"/></node></node>
    <node TEXT="Fish"/></node><node TEXT="Plants"><node TEXT="Moss"/></node></map>
    """,
    """
    <tree><declarations><attributeDecl name="name" type="String"/></declarations>
    <branch><attribute name="name" value="Animals"/><branch><attribute name="name" value="Birds"/>
    <leaf><attribute name="legs" value="2"/><attribute name="name" value="Robin"/></leaf>
    <leaf><attribute name="name" value="Wren"/></leaf></branch><leaf><attribute name="name" value="Fish"/></leaf>
    </branch><branch><attribute name="name" value="Plants"/><leaf><attribute name="name" value="Moss"/></leaf></branch></tree>
    """,
    """
    <!DOCTYPE NETSCAPE-Bookmark-file-1><!-- <A>no</A> --><TITLE>T</TITLE><H1>Menu</H1>
    <DL><p><DT><H3>Animals</H3><DD>about<DL><p><dt><h3 FOLDED>Birds</h3><dl><DT><A HREF="a?b&c>">Robin</A>
    <DT><A HREF=w>Wren</A></dl><p><HR><DT><A HREF="f">Fish</A></DL><p><DT><H3>Plants</H3><DL><DT><A>Moss</A></DL></DL>
    """,
    "#+TITLE: Zoo\n* Animals :pets:wild:\n- a list\n** Birds\n**** Robin\n *** no\n**** Wren\n** Fish\n* Plants\n** Moss\n",
    "[&R] ((Robin:1,'Wren':2e-1[a,b])Birds,Fish)Animals;\n(\n  Moss\n)Plants:0;\n",
    """
    [{"name":"Animals","subgroups":[{"name":"Birds","species":[{"name":"Robin"},{"name":"Wren"}]},{"name":"Fish"}]},
     {"name":"Plants","kinds":[],"subgroups":[{"name":"Moss"}]}]
    """,
    "Animals\n=======\nBirds\n---\n### Robin ###\n### Wren\n\nFish\n----\n# Plants\n    # code\n## Moss\n",
    "- Animals\n        - Birds\n                - Robin\n                - Wren\n        - Fish\n- Plants\n        - Moss\n",
  ])
  func eachKindGivesTheSameTree(text: String) throws {
    #expect(try readNames(text) == zoo)
  }

  @Test(arguments: [
    ("# T\n\n- A\nmore\n  - b\n- C\n", "A more(b), C"), ("- A\nmore\n  - b\n- C\n", "A more(b), C"),
    ("- A\n- ~~~\n  x\n  ~~~\n- B\n- ~~~\n  y\n  ~~~\n- C\n", "A, , B, , C"),
    ("# T\n- A\n  ```\n  - x\n- B\n\n      - y\n\n<div>\n- z\n</div>\n\n- C\n", "A, B, C"),
    ("# T\n10. A\n    - b\n11. C\n  - d\n", "A(b), C, d"),
    ("# T\n- - a\n  - b\n> - c\n", "(a, b), c"),
    ("# T\n- A\n\n  More of it.\n  - b\n- It was in\n  1984. Then\n", "A(b), It was in 1984. Then"),
    (
      #"[{"parent_code":"0","code":"1","label":"A","towns":[{"parent_code":"1","code":"1","label":"b"}]}]"#,
      "A(b)"
    ),
    (
      #"<r><form id="f"><input name="name" value="x"/><input name="mail" value=""/></form></r>"#,
      "f(name, mail)"
    ),
    (
      #"<tree><branch name="A"><attribute name="name" value="x"/><note name="b"/></branch></tree>"#,
      "A(name, b)"
    ),
    ("* A\ntext\n** b\n* C\n", "A(b), C"), ("(,(a,'it''s'));", "(, (a, it's))"),
    (
      #"[{"usage":"u.md"},{"Title":"t.md"},{"Subjects":[{"api":"n.md"}]}]"#,
      "usage, Title, Subjects(api)"
    ),
  ])
  func theNodesAreWhereTheFormatPutsThem(text: String, names: String) throws {
    #expect(try readNames(text) == names)
  }

  @Test func fieldsLengthsLinksAndTagsAreData() throws {
    #expect(
      try readTree(
        #"<r><a id="1" k="v"><name>A</name><t>x</t><t>y</t></a><a id="2"><a id="3"/></a></r>"#)[0]
        == #"1<:A{"k":"v","t":["x","y"]}"#)
    #expect(
      try readTree("(a:0.10,b:.5)r;") == [
        "r<:r", #"r/a<r:a{"length":0.10}"#, #"r/b<r:b{"length":".5"}"#,
      ])
    #expect(
      try readTree(#"<DL><DT><A HREF="u?a&amp;b" ICON="x">R &amp; D</A></DL>"#) == [
        #"R & D<:R & D{"url":"u?a&b"}"#
      ])
    #expect(
      try readTree(
        #"<tree><branch id="1"><attribute name="name" value="A"/><attribute name="legs" value="2"/><leaf id="2" name="b"/></branch></tree>"#
      ) == [#"1<:A{"legs":"2"}"#, "2<1:b"])
    #expect(try readTree("* A :x:\n** b\n")[0] == #"A<:A{"tags":":x:"}"#)
  }

  @Test func aTaxdumpIsReadFromItsFolder() throws {
    let sandbox = try Sandbox()
    try sandbox.write("nodes.dmp", "9\t|\t1\t|\tgenus\t|\t\t|\n1\t|\t1\t|\tno rank\t|\t\t|\n")
    try sandbox.write(
      "names.dmp",
      "1\t|\tall\t|\t\t|\tsynonym\t|\n1\t|\troot\t|\t\t|\tscientific name\t|\n9\t|\tA|b\t|\t\t|\tscientific name\t|\n"
    )
    var reader = SourceReader()
    #expect(
      try reader.read(path: sandbox.folder.path).source.firstNodes(9).map {
        "\($0.id) \($0.name) \($0.data ?? "")"
      } == [#"1 root {"rank":"no rank","aliases":["all"]}"#, #"9 A|b {"rank":"genus"}"#])
    try sandbox.write("names.dmp", "1\t|\troot\t|\t\t|\tscientific name\t|\n")
    #expect(
      refusal { try reader.read(path: sandbox.folder.path) }?.description.contains(
        #"no scientific name for "9""#) == true)
    reader.format = .folder
    #expect(try reader.read(path: sandbox.folder.path).source.statistics.nodeCount == 3)
  }

  @Test(arguments: [
    ("format-version: 1.2\n\n[Term]\nid: GO:1\n", "OBO"),
    ("!ACCNT\tNAME\nACCNT\tA:b\n", "QuickBooks"),
    (#"{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":"a","target":"b"}]}"#, "graph"),
    (#"<?xml version="1.0"?><graphml><node id="a"/></graphml>"#, "graph"),
    ("digraph g {\n  a -> b\n}\n", "graph"),
    ("SQLite format 3\0", "SQLite"), ("%PDF-1.7", "PDF"),
    ("<!doctype html><html><p>Hi</p></html>", "HTML page"),
    (#"<!DOCTYPE r [<!ENTITY a "b">]><r><a name="&a;"/></r>"#, "entities"),
    ("((a,b),(c", "cut off"),
    ("<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A>a</A>", "cut off"),
    (#"<?xml version="1.0"?><r><a name="b">"#, "cut off"),
  ])
  func whatIsNoTreeIsRefusedByName(text: String, cause: String) {
    expectRefusal(of: text, saying: cause)
  }

  #if Readers
    @Test(arguments: [
      "Animals:\n  Birds: [Robin, Wren]\n  Fish:\nPlants:\n- Moss\n",
      "- Animals:\n    - Birds:\n        - Robin: r.md\n        - Wren: w.md\n    - Fish: f.md\n- Plants:\n    - Moss: m.md\n",
      "# zoo\n- name: Animals\n  children:\n  - {name: Birds, children: [Robin, Wren]}\n  - name: Fish\n- name: Plants\n  children: [Moss]\n",
      """
      a: &top {id: 1, name: Animals, parent_id: ~}
      b: &kid {id: 2, name: Birds, parent_id: 1}
      c: &bird {id: 3, name: Robin, parent_id: 2}
      d: {<<: *bird, id: 4, name: Wren}
      e:
        <<: [*kid, *top]
        id: 5
        name: Fish
      f: {<<: *top, id: 6, name: Plants}
      g: {id: 7, name: Moss, parent_id: 6}
      """,
    ])
    func yamlIsReadAsItsJSON(text: String) throws {
      #expect(try readNames(text, named: "zoo.yml") == zoo)
    }

    @Test func yamlKeepsItsTypesAndItsText() throws {
      #expect(
        try readTree("- id: 007\n  name: no\n  n: 1.50\n  on: True\n  s: '5'\n  children: [x]\n")[0]
          == #"007<:no{"n":1.50,"on":true,"s":"5"}"#)
    }

    @Test(arguments: [
      (
        (1...12).reduce("a0: &a0 [x, y]\n") {
          $0 + "a\($1): &a\($1)\n" + String(repeating: "  - *a\($1 - 1)\n", count: 9)
        }, "aliases multiply"
      ),
      ("a: &a\n  b: *a\n", "holds itself"), ("a:\n  b: [c\n", "not valid YAML"),
      ("a:\n  b: *c\n", "no anchor"),
      ("a:\n  b: " + String(repeating: "[", count: 100_000), "limit"),
    ])
    func badYAMLIsRefused(text: String, cause: String) {
      #expect(
        refusal { try readNames(text) { $0.format = .yaml } }?.description.contains(cause) == true)
    }
  #endif
}
