// Every op of scf, in the spellings that MLIR accepts.
func.func private @ext(index) -> index
func.func @loops(%lb: index, %ub: index, %s: index, %x: f32, %n: i32, %c: i1, %t: tensor<8xf32>) {
  scf.for %i = %lb to %ub step %s {
    %0 = func.call @ext(%i) : (index) -> index
  }
  scf.for %i = %lb to %ub step %s {
    scf.yield
  } {note = 1}
  scf.for unsigned %i = %n to %n step %n : i32 {
  }
  %a:2 = scf.for %i = %n to %n step %n iter_args(%p = %x, %q = %n) -> (f32, i32) : i32 {
    scf.yield %p, %q : f32, i32
  } {note}
  %b = scf.for %i = %lb to %ub step %s iter_args(%p = %x) -> f32 {
    scf.yield %p : f32
  }
  scf.if %c {
  }
  scf.if %c {
    scf.yield
  } else {
  } {note}
  %d = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %b : f32
  }
  %e = scf.while (%p = %x, %q = %n) : (f32, i32) -> f32 {
    scf.condition(%c) {note} %p : f32
  } do {
  ^bb0(%r: f32):
    scf.yield %r, %n : f32, i32
  } attributes {note}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  scf.while () : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  scf.execute_region {
    scf.yield
  }
  %f = scf.execute_region -> f32 no_inline {
    cf.br ^next
  ^next:
    scf.yield %x : f32
  } {note}
  %g:2 = scf.execute_region -> (f32, i32) {
    scf.yield %x, %n : f32, i32
  }
  scf.index_switch %lb
  default {
  }
  scf.index_switch %lb {note}
  case 1 {
    scf.yield
  }
  case -5 {
    scf.yield
  }
  default {
    scf.yield
  }
  %h:2 = scf.index_switch %lb -> f32, i32
  case 2 {
    scf.yield %x, %n : f32, i32
  }
  default {
    scf.yield %x, %n : f32, i32
  }
  scf.parallel (%i, %j) = (%lb, %lb) to (%ub, %ub) step (%s, %s) {
  }
  %k:2 = scf.parallel (%i) = (%lb) to (%ub) step (%s) init (%x, %n) -> (f32, i32) {
    scf.reduce(%x, %n : f32, i32) {
    ^bb0(%l: f32, %r: f32):
      %one = arith.constant 1.0 : f32
      scf.reduce.return %l : f32
    }, {
    ^bb0(%l: i32, %r: i32):
      scf.reduce.return %r {note} : i32
    } {note}
  } {note}
  %l = scf.parallel (%i) = (%lb) to (%ub) step (%s) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%y: f32, %z: f32):
      scf.reduce.return %y : f32
    }
  }
  scf.forall (%i, %j) in (4, %ub) {
  }
  scf.forall (%i, %j) = (1, %lb) to (%ub, 16) step (2, %s) {
    scf.forall.in_parallel {}
  } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  scf.forall (%i) = (0) to (8) step (1) {
  }
  %m = scf.forall (%i) in (8) shared_outs(%o = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
    }
  }
  %o = scf.forall (%i) = (%lb) to (%ub) step (%s) shared_outs(%u = %t) -> (tensor<8xf32>) {
  }
  scf.forall () in () {}
  scf.forall (%i) in (2) shared_outs() {}
  scf.parallel (%i) = (%lb) to (%ub) step (%s) init () {}
  scf.if %c -> () {}
  scf.for %i = %lb to %ub step %s : index {
    scf.index_switch %i case 0 { scf.yield } default { scf.if %c {} }
  }
  return
}
