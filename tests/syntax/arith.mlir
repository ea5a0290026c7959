// Every op of arith, with the names of results and the spellings of flags.
func.func private @ext(index) -> index
func.func @names(%a: i32, %x: f32) {
  %0 = arith.constant 1 : i32
  %1 = arith.constant 1 : i32
  %2 = arith.constant -1 : index
  %3 = arith.constant true
  %4 = arith.constant 1.0 : f32
  %5 = arith.constant dense<1> : vector<2xi32>
  %6 = arith.constant 255 : i8
  %7 = arith.constant 340282366920938463463374607431768211 : i128
  %8:2 = arith.addui_extended %a, %a : i32, i1
  %9:2 = arith.mulsi_extended %a, %a : i32
  %10:2 = math.sincos %x : f32
  %11 = func.constant @ext : (index) -> index
  %12 = arith.addi %8#0, %9#1 overflow< nuw,nsw > : i32
  %13 = arith.addf %x, %10#1 fastmath<afn, reassoc,nnan,ninf,nsz,arcp,contract> : f32
  %14 = arith.addf %x, %x fastmath<ninf, nnan, none> : f32
  %15 = math.isnan %x {fastmath = #arith.fastmath<ninf, nnan>} : f32
  %16 = arith.addi %a, %a overflow<none> : i32
  %17 = arith.constant 1 : index
  %18 = arith.constant 1 : index
  scf.if %3 {
    %20 = arith.constant 1 : index
    %21 = arith.constant 2 : index
  } else {
    %20 = arith.constant 2 : index
    %21 = arith.constant 2 : index
    %22 = arith.constant false
  }
  return
}
func.func @ops(%a: i32, %x: f32, %c: i1, %v: vector<4xi8>, %m: vector<4xi1>, %s: f8E8M0FNU) {
  arith.andi %a, %a : i32
  arith.ceildivsi %a, %a : i32
  arith.ceildivui %a, %a : i32
  arith.divsi %a, %a : i32
  arith.divui %a, %a : i32
  arith.floordivsi %a, %a : i32
  arith.maxsi %a, %a : i32
  arith.maxui %a, %a : i32
  arith.minsi %a, %a : i32
  arith.minui %a, %a : i32
  arith.muli %a, %a : i32
  arith.ori %a, %a : i32
  arith.remsi %a, %a : i32
  arith.remui %a, %a : i32
  arith.shli %a, %a : i32
  arith.shrsi %a, %a : i32
  arith.shrui %a, %a : i32
  arith.subi %a, %a : i32
  arith.xori %a, %a : i32
  arith.mului_extended %a, %a : i32
  arith.divf %x, %x : f32
  arith.maximumf %x, %x : f32
  arith.maxnumf %x, %x : f32
  arith.minimumf %x, %x : f32
  arith.minnumf %x, %x : f32
  arith.mulf %x, %x : f32
  arith.remf %x, %x : f32
  arith.subf %x, %x : f32
  arith.divsi %a, %a exact {note} : i32
  arith.shrui %v, %v exact : vector<4xi8>
  arith.shli %a, %a overflow<nuw> : i32
  arith.negf %x fastmath<afn, nsz> : f32
  arith.cmpi "ult", %v, %v : vector<4xi8>
  arith.cmpf true, %x, %x fastmath<nsz> : f32
  arith.select %c, %a, %a : i32
  arith.select %c, %v, %v : i1, vector<4xi8>
  arith.select %m, %v, %v : vector<4xi1>, vector<4xi8>
  arith.bitcast %a : i32 to f32
  arith.extsi %a : i32 to i64
  arith.extui %a : i32 to i64
  arith.fptosi %x : f32 to i8
  arith.fptoui %x : f32 to i8
  arith.index_cast %a : i32 to index
  arith.index_castui %a : i32 to index
  arith.sitofp %a : i32 to f32
  arith.uitofp %a : i32 to f32
  arith.trunci %a overflow<nuw, nsw> : i32 to i8
  arith.extf %x : f32 to f64
  arith.extf %x fastmath<none> : f32 to f64
  arith.truncf %x downward fastmath<fast> : f32 to f16
  arith.truncf %x "upward" : f32 to f16
  arith.scaling_extf %x, %s fastmath<contract> : f32, f8E8M0FNU to f64
  arith.scaling_truncf %x, %s toward_zero : f32, f8E8M0FNU to f16
  arith.constant {note} 7
  return
}
