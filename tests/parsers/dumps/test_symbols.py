import pytest

from crashlens.parsers.dumps.symbols import demangle, qualified_name, shorten

MANGLED = "_ZN3moe3dev8finalize21finalizeKernelVecLoadINS1_12KernelParamsI13__nv_bfloat16fLi4ELb1EEEEEvT_"


def test_demangling_and_its_fallback():
    assert demangle("_Z8waitFlagPViiix") == "waitFlag(int volatile*, int, int, long long)"
    assert qualified_name(MANGLED) == "moe::dev::finalize::finalizeKernelVecLoad"
    assert demangle("fused_moe_kernel") == "fused_moe_kernel"


def test_a_name_that_would_expand_without_end_keeps_its_bare_name():
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    assert demangle("_Z1f1AIiiE" + "".join(f"S_IS{d}_S{d}_S{d}_E" for d in digits)) == "f"


@pytest.mark.parametrize(
    ("name", "short"),
    [
        (MANGLED, "finalizeKernelVecLoad"),
        (
            "void at::native::index_elementwise_kernel<128, f(int)::{lambda(int)#1}>(long)",
            "index_elementwise_kernel",
        ),
        ("void a::helper<int>(int*) [clone void a::outer<int, 1>(int*)]", "outer"),
        ("(anonymous namespace)::scan<<<(1,1,1),(32,1,1)>>>", "scan"),
        ("c10d::Work::wait(int) const [clone .cold]", "wait"),
        ("a::Functor<int>::operator()(int)", "Functor"),
        ("??", "??"),
    ],
)
def test_shorten(name, short):
    assert shorten(name) == short
