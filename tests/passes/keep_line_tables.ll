; RUN: %{pass}=keep_line_tables | FileCheck %s --implicit-check-not=DILocation
; RUN: %{pass}=keep_line_tables -- -g | FileCheck %s --check-prefixes=CHECK,LINES

; CHECK: ret void
; LINES: emissionKind: LineTablesOnly
; LINES: DILocation(line: 7
define void @f() !dbg !3 {
  ret void, !dbg !DILocation(line: 7, scope: !3)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: ".")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{}), unit: !1, spFlags: DISPFlagDefinition)
