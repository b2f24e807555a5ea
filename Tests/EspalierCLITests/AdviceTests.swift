import EspalierCommandLine
import Foundation
import TestSupport
import Testing

struct AdviceTests {
  /// The lines of code, without comments, in which the libraries and the hub word what apps are told.
  private func libraryLines() throws -> [Substring] {
    try [
      "Espalier", "EspalierBase", "EspalierReplication", "EspalierFormats", "EspalierHubCore",
      "EspalierReaders",
      "EspalierHTTP", "EspalierHub/Service",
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

  @Test func theLibrariesNameNoFlagAndEachOfTheirTermsHasOne() throws {
    let lines = try libraryLines()
    #expect(
      lines.filter { $0.contains("--") && $0.contains(/--[a-z]{2}/) }.map {
        $0.contains("let userFlag")
      } == [true])
    let terms = lines.filter { $0.contains("`") }.flatMap { $0.matches(of: /`([A-Za-z][^`]*)`/) }
      .map { $0.1.replacing(#"\""#, with: "\"").replacing(#"\\"#, with: #"\"#) }
    let commands = ["espalier-hub token create"]
    #expect(Set(terms.map(String.init)).subtracting(commands) == Set(Advice.terms.keys))
  }

  @Test(arguments: [
    ("printf 'id,parent,name\\n1,,A\\n2,9,B\\n' | espalier import -", "with --orphans top, or"),
    ("printf 'a,b\\nx,1\\ny,2\\n' | espalier import -", "parents with --parent, that"),
    ("espalier import zoo.csv --flat --parent 2", "only one of --parent, --path, --levels"),
    ("ESPALIER_TOKEN=t espalier sync http://hub.invalid", "set --allow-http"),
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
    #expect(help.contains("espalier-hub sync URL"))
    #expect(!help.contains("store's path"))
  }
}
