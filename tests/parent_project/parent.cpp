#include <pdlvm/pdlvm.h>

int main() {
    return printf("pdlvm %s\n", pdlvm_version()) < 0;
}
