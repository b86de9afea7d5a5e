import numpy as np
from numpy.typing import NDArray

def count_records(records: NDArray[np.uint8]) -> tuple[NDArray[np.int8], NDArray[np.float32]]: ...
