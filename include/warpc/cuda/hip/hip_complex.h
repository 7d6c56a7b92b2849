/* HIP's names for cuComplex.h. */
#ifndef WARPC_HIP_COMPLEX_H
#define WARPC_HIP_COMPLEX_H

#include "../cuComplex.h"

typedef cuFloatComplex hipFloatComplex, hipComplex;
typedef cuDoubleComplex hipDoubleComplex;

#define make_hipComplex make_cuComplex
#define make_hipFloatComplex make_cuFloatComplex
#define make_hipDoubleComplex make_cuDoubleComplex
#define hipComplexFloatToDouble cuComplexFloatToDouble
#define hipComplexDoubleToFloat cuComplexDoubleToFloat
#define hipCreal cuCreal
#define hipCrealf cuCrealf
#define hipCimag cuCimag
#define hipCimagf cuCimagf
#define hipCabs cuCabs
#define hipCabsf cuCabsf
#define hipConj cuConj
#define hipConjf cuConjf
#define hipCadd cuCadd
#define hipCaddf cuCaddf
#define hipCsub cuCsub
#define hipCsubf cuCsubf
#define hipCmul cuCmul
#define hipCmulf cuCmulf
#define hipCdiv cuCdiv
#define hipCdivf cuCdivf
#define hipCfma cuCfma
#define hipCfmaf cuCfmaf

WARPC_ANYWHERE_ double hipCsqabs(hipDoubleComplex z)
{
    return (z.x * z.x) + (z.y * z.y);
}

WARPC_ANYWHERE_ float hipCsqabsf(hipFloatComplex z)
{
    return (z.x * z.x) + (z.y * z.y);
}

#endif
