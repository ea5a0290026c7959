pdl_interp.func @matcher(%op: !pdl.operation) { %k = pdl_interp.get_attribute "k" of %op
pdl_interp.switch_attribute %k to [1, "s", unit](^yes, ^yes, ^yes) -> ^no
^yes: pdl_interp.record_match @rewriters::@yes : benefit(1), loc([%op]) -> ^no
^no: pdl_interp.finalize }
module @rewriters { pdl_interp.func @yes() { pdl_interp.finalize } }
