import Espalier
import EspalierCommandLine
import EspalierHTTP
import Foundation
import TestSupport
import Testing

struct AdviceTests {
  /// The lines of code, without comments, in which the libraries and the hub word what apps are told.
  private func libraryLines() throws -> [Substring] {
    try [
      "Espalier", "EspalierBase", "EspalierReplication", "EspalierFormats", "EspalierHubCore",
      "EspalierReaders", "EspalierSQLite", "EspalierKit", "EspalierHTTP", "EspalierHub/Service",
    ].flatMap { module in
      let folder = Sandbox.projectRoot.appending(path: "Sources/\(module)")
      return try FileManager.default.subpathsOfDirectory(atPath: folder.path)
        .filter { $0.hasSuffix(".swift") && !$0.hasSuffix("HTMLPage.swift") }
        .flatMap {
          try String(contentsOf: folder.appending(path: $0), encoding: .utf8).split(separator: "\n")
        }
        .filter { $0.contains("\"") && !$0.drop(while: \.isWhitespace).hasPrefix("//") }
    }
  }

  @Test func theLibrariesNameNoCodeAndNoFlag() throws {
    let lines = try libraryLines()
    #expect(lines.count > 500)
    #expect(lines.filter { $0.contains("--") && $0.contains(/--[a-z]{2}/) } == [])
    #expect(lines.filter { $0.contains("`") && $0.contains(/`[A-Za-z][^`]*`|`\\\(/) } == [])
  }

  @Test func aHubsClientOffersItsOwnRemedies() throws {
    let plain = try #require(URL(string: "http://hub.invalid"))
    let secure = try #require(URL(string: "https://hub.invalid"))
    #expect(refusal { try HubClient(url: plain, token: "t") }?.remedies == [.allowPlainHTTP])
    #expect(refusal { try HubClient(url: secure, token: "") }?.remedies == [.createToken])
  }

  @Test func eachOptionHasAFlagOfItsOwn() throws {
    let help = try Shell().run("espalier import --help; espalier export --help").output
    let flags = Remedy.Option.allCases.map { option in
      let error = EspalierError(.invalidInput, "no", remedies: [.leaveOut([option])])
      return Advice.message(for: error).replacing("no; leave out ", with: "")
    }
    #expect(Set(flags).count == flags.count)
    #expect(flags.filter { !help.contains("  \($0) ") } == [])
  }

  @Test func remediesFollowTheCauseOrStandBesideItsAdvice() {
    let bare = EspalierError(.invalidInput, "bad", remedies: [.set(.idColumn, to: ["a b"])])
    #expect(Advice.message(for: bare) == "bad; name the field of ids with --id 'a b'")
    let advised = EspalierError(.wouldLose, "bad; sync first", or: [.force])
    #expect(
      Advice.message(for: advised.reworded("x: \(advised)"))
        == "x: bad; sync first, or use --force to go ahead")
  }

  @Test(arguments: [
    ("printf 'id,parent,name\\n1,,A\\n2,9,B\\n' | espalier import -", "with --orphans top; or"),
    ("printf 'a,b\\nx,1\\ny,2\\n' | espalier import -", "--format csv --flat --name a"),
    ("espalier import zoo.csv --flat --parent 2", "leave out --parent, or leave out --flat; see"),
    ("espalier import zoo.csv --sheet a", "leave out --sheet, or name its format with --format"),
    (
      "printf '# s\\nA:\\n- b\\n- c\\n\\nD:\\n- e\\n' | espalier import -",
      "\n   --format yaml\n"
    ),
    (
      "printf '# T\\n- a\\n- b\\n' | espalier import - --format markdown",
      "; to read it another way, make nodes of the headings with --headings"
    ),
    ("ESPALIER_TOKEN=t espalier sync http://hub.invalid", "that you trust, set --allow-http"),
    ("espalier show", "create one with `espalier import FILE`"),
    ("espalier import zoo.csv; espalier import zoo.csv", "nodes; pass --replace to re-import"),
    ("espalier import zoo.csv; espalier remove 1", "under it; pass --recursive"),
    ("espalier init; espalier tree remove x", "`espalier tree list`"),
    (
      "espalier import zoo.csv; espalier config selection single; espalier select --all",
      "selection mode; `espalier config` changes it"
    ),
    (
      "espalier import zoo.csv; printf '11\\t5\\n12\\t1,5\\n' | espalier sum --from - --keep-going",
      "or choose --decimal , for"
    ),
    ("espalier init; espalier get '`format`'", "the name '`format`'"),
    ("espalier init; espalier get 'use `format` here'", "the name 'use `format` here'"),
    ("espalier get x --db 'a`user`b.db'", "no store at a`user`b.db"),
  ])
  func theCommandLineNamesItsOwnFlags(command: String, advice: String) throws {
    let errors = try Shell().run(command).errors
    #expect(errors.contains(advice), "\(errors)")
  }

  @Test func onlyEspalierOffersToSyncWithAPath() throws {
    let shell = try Shell()
    #expect(try shell.run("espalier sync --help").output.contains("a store's path"))
    let help = try shell.run("espalier-hub sync --help").output
    #expect(help.contains("espalier-hub sync [URL]"))
    #expect(!help.contains("store's path"))
  }
}
