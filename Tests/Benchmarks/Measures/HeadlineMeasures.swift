/// The ten figures that open docs/performance.md, each taken by the same code as in its own group.
enum HeadlineMeasures {
  /// Reports each figure as it is found. The import's has a second row, for its memory.
  ///
  /// The order is that of a whole run, since an edit also recounts the users of earlier measures.
  static func run(_ subject: Subject, report: ([Finding]) -> Void) throws {
    report(try ImportMeasures.firstImport(subject))
    report([try WindowMeasures.inProcess(subject)])
    report([try WindowMeasures.asCommand(subject)])
    report([try ToggleMeasures.toggle(subject)])
    report([try ExportMeasures.csv(subject)])
    report([try SyncMeasures.measure(subject).oneToggle])
    report([try LookupMeasures.afterOptimizing(subject).rareWord])
    let analysis = try AnalysisMeasures(subject)
    report([try analysis.lineages()])
    report([try analysis.sums().time])
    report([try EditMeasures.measure(subject).addLast])
  }
}
